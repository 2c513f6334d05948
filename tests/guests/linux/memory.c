/* Mappings, the heap and the stack. */
#include "cases.h"

#include <sys/resource.h>

static int file_of_pages(const char *name, int count) {
    char page[PAGE];
    int file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    for (int i = 0; i < count; i++) {
        memset(page, 'a' + i, sizeof page);
        CHECK(write(file, page, sizeof page) == sizeof page);
    }
    return file;
}

CASE(released_memory_comes_back_as_zeros) {
    for (int round = 0; round < 3; round++) {
        volatile char *pages = map_pages(4, READ_WRITE);
        for (int i = 0; i < 4 * PAGE; i += 512) {
            CHECK(pages[i] == 0);
            pages[i] = 1;
        }
        CHECK(madvise((char *)pages, PAGE, MADV_DONTNEED) == 0);
        CHECK(pages[0] == 0 && pages[PAGE] == 1);
        CHECK(mmap((char *)pages + PAGE, PAGE, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                   -1, 0) == pages + PAGE);
        CHECK(pages[PAGE] == 0 && pages[2 * PAGE] == 1);
        CHECK(munmap((char *)pages, 4 * PAGE) == 0);
        CHECK_RAISES(SIGSEGV, (void)pages[2 * PAGE]);
    }
}

CASE(released_heap_comes_back_as_zeros) {
    sbrk(-(intptr_t)sbrk(0) & (PAGE - 1));
    volatile char *heap = sbrk(2 * PAGE);
    heap[0] = heap[PAGE + 7] = 1;
    CHECK(brk((char *)heap) == 0 && sbrk(2 * PAGE) == heap);
    CHECK(heap[0] == 0 && heap[PAGE + 7] == 0);
}

CASE_WITHOUT_QEMU(impossible_break_is_refused) {
    long end = syscall(SYS_brk, 0);
    const long impossible[] = {1, end + (1L << 36), 1L << 50, -PAGE, -1};
    for (int i = 0; i < 5; i++) CHECK(syscall(SYS_brk, impossible[i]) == end);
    char *obstacle = (char *)(end & -PAGE) + 16 * PAGE;
    CHECK(mmap(obstacle, PAGE, 0, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == obstacle);
    CHECK(syscall(SYS_brk, obstacle + PAGE) == end);
    CHECK(malloc(1 << 16) != NULL);
}

CASE(huge_reservations_cost_nothing) {
    const size_t size = 64UL << 30;
    char *space = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(space != MAP_FAILED);
    for (size_t at = 0; at < size; at += size / 4) {
        CHECK(mprotect(space + at, PAGE, READ_WRITE) == 0);
        ((volatile char *)space)[at] = 1;
    }
    CHECK(munmap(space, size) == 0);
    CHECK_FAILS(mmap(NULL, 1UL << 60, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), ENOMEM);
}

CASE(protection_changes_keep_contents) {
    volatile char *page = map_pages(1, READ_WRITE);
    page[1] = 7;
    CHECK(mprotect((char *)page, PAGE, PROT_READ) == 0);
    CHECK_RAISES(SIGSEGV, page[1] = 8);
    CHECK(caught.si_addr == page + 1 && caught.si_code == SEGV_ACCERR);
    CHECK(mprotect((char *)page, PAGE, PROT_NONE) == 0);
    CHECK_RAISES(SIGSEGV, (void)page[1]);
    CHECK(mprotect((char *)page, PAGE, READ_WRITE) == 0 && page[1] == 7);
}

CASE(remapping_keeps_contents) {
    char *pages = map_pages(3, READ_WRITE);
    pages[0] = 1;
    pages[PAGE] = 2;
    CHECK_FAILS(mremap(pages, 2 * PAGE, 8 * PAGE, 0), ENOMEM);
    char *moved = mremap(pages, 2 * PAGE, 8 * PAGE, MREMAP_MAYMOVE);
    CHECK(moved != MAP_FAILED && moved[0] == 1 && moved[PAGE] == 2 && moved[7 * PAGE] == 0);
    CHECK_RAISES(SIGSEGV, (void)*(volatile char *)pages);
    CHECK(mremap(moved, 8 * PAGE, PAGE, 0) == moved && mremap(moved, PAGE, 2 * PAGE, 0) == moved);
    CHECK(moved[0] == 1 && moved[PAGE] == 0);
    CHECK(mremap(moved, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, pages + 2 * PAGE) != MAP_FAILED);
    CHECK(pages[2 * PAGE] == 1);
}

CASE(private_file_mapping_leaves_the_file_alone) {
    int file = file_of_pages("private", 2);
    CHECK(write(file, "end", 3) == 3);
    volatile char *pages = mmap(NULL, 3 * PAGE, READ_WRITE, MAP_PRIVATE, file, PAGE);
    CHECK(close(file) == 0 && pages[0] == 'b' && pages[PAGE] == 'e' && pages[PAGE + 3] == 0);
    pages[0] = 'x';
    CHECK(contents_of("private")[PAGE] == 'b');
    CHECK_RAISES(SIGBUS, (void)pages[2 * PAGE]);
    CHECK(caught.si_addr == pages + 2 * PAGE);
}

CASE(shared_file_mapping_agrees_with_the_file) {
    int file = file_of_pages("shared", 2), reader = open("shared", O_RDONLY);
    volatile char *view = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, reader, PAGE);
    volatile char *pages = mmap(NULL, 2 * PAGE, READ_WRITE, MAP_SHARED, file, 0);
    char byte = 0;
    pages[PAGE + 1] = 'x';
    CHECK(view[1] == 'x' && pread(reader, &byte, 1, PAGE + 1) == 1 && byte == 'x');
    CHECK(pwrite(file, "yz", 2, PAGE - 1) == 2 && pages[PAGE - 1] == 'y' && view[0] == 'z');
    CHECK(ftruncate(file, PAGE + 1) == 0 && view[1] == 0);
    pages[0] = 'w';
    CHECK(msync((char *)pages, PAGE, MS_SYNC) == 0 && munmap((char *)pages, 2 * PAGE) == 0);
    CHECK(contents_of("shared")[0] == 'w');
    CHECK_FAILS(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, reader, 0), EACCES);
    CHECK_FAILS(mprotect((char *)view, PAGE, READ_WRITE), EACCES);
}

CASE(ring_buffer_maps_one_page_twice) {
    int file = memfd_create("ring", 0);
    volatile char *ring = map_pages(2, PROT_NONE);
    CHECK(ftruncate(file, PAGE) == 0);
    for (int i = 0; i < 2; i++)
        CHECK(mmap((char *)ring + i * PAGE, PAGE, READ_WRITE, MAP_SHARED | MAP_FIXED, file, 0) !=
              MAP_FAILED);
    for (int i = 1; i < 50; i++) {
        ring[PAGE + 5] = (char)i;
        CHECK(ring[5] == i);
    }
}

CASE(shared_anonymous_memory_outlives_its_pages) {
    char *page = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0);
    page[0] = 1;
    CHECK(madvise(page, PAGE, MADV_DONTNEED) == 0 && *(volatile char *)page == 1);
}

CASE_WITHOUT_QEMU(bad_mappings_are_refused) {
    const int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
    char *page = map_pages(2, READ_WRITE);
    unsigned char present[2];
    page[PAGE] = 1;
    CHECK(mincore(page, 2 * PAGE, present) == 0 && present[0] == 0 && present[1] == 1);
    CHECK_FAILS(mmap(NULL, 0, READ_WRITE, anonymous, -1, 0), EINVAL);
    CHECK_FAILS(mmap(NULL, -1, READ_WRITE, anonymous, -1, 0), ENOMEM);
    CHECK_FAILS(mmap(page + 1, PAGE, READ_WRITE, anonymous | MAP_FIXED, -1, 0), EINVAL);
    CHECK_FAILS(mmap(page, PAGE, READ_WRITE, anonymous | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);
    CHECK_FAILS(mmap(NULL, PAGE, READ_WRITE, MAP_PRIVATE, 99, 0), EBADF);
    CHECK_FAILS(munmap(page + 1, PAGE), EINVAL);
    CHECK(munmap(page, PAGE) == 0);
    CHECK_FAILS(mprotect(page, 2 * PAGE, PROT_READ), ENOMEM);
    CHECK_FAILS(mremap(page, PAGE, 2 * PAGE, MREMAP_MAYMOVE), EFAULT);
}

__attribute__((noinline)) static long descend(long levels) {
    volatile char frame[64 << 10];
    frame[0] = 1;
    return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

CASE(deep_stack_fits_its_limit) {
    CHECK(descend(120) == 120);
}

CASE(stack_overflow_reaches_a_handler_on_its_own_stack) {
    stack_t stack = {map_pages(16, READ_WRITE), 0, 16 * PAGE};
    CHECK(sigaltstack(&stack, NULL) == 0);
    CHECK_RAISES(SIGSEGV, descend(1000));
}

CASE_WITHOUT_QEMU(stack_grows_with_its_limit) {
    CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){32 << 20, RLIM_INFINITY}) == 0);
    CHECK(descend(400) == 400);
}
