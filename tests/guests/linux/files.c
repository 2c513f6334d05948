/* Files, directories and descriptors. */
#include "cases.h"

#include <dirent.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/statfs.h>
#include <sys/uio.h>
#include <sys/xattr.h>

static int create(const char *name, const char *text) {
    int file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0666);
    CHECK(write(file, text, strlen(text)) == strlen(text));
    return file;
}

CASE(calls_see_buffers_that_are_dirty_in_the_cache) {
    static volatile char out[3000], in[3000];
    int file = create("dirty", "");
    for (int round = 1; round < 4; round++) {
        for (int i = 0; i < 3000; i += 7) out[i] = (char)(i * round), in[i] = 255;
        CHECK(pwrite(file, (char *)out, 3000, 0) == 3000);
        CHECK(pread(file, (char *)in + 7, 2980, 7) == 2980);
        CHECK(in[0] == 255 && in[2989] == 255);
        for (int i = 7; i < 2987; i += 7) CHECK(in[i] == (char)(i * round));
    }
}

CASE(bad_pointers_give_efault) {
    int file = create("file", "some text");
    char *read_only = map_pages(1, PROT_READ);
    void *const addresses[] = {(void *)8, (void *)-8, (void *)(1L << 50), map_pages(1, PROT_NONE)};
    for (int i = 0; i < 4; i++) {
        void *bad = addresses[i];
        CHECK_FAILS(write(file, bad, 4), EFAULT);
        CHECK_FAILS(pread(file, bad, 4, 0), EFAULT);
        CHECK_FAILS(writev(file, bad, 1), EFAULT);
        CHECK_FAILS(open(bad, O_RDONLY), EFAULT);
        CHECK_FAILS(fstat(file, bad), EFAULT);
        CHECK_FAILS(syscall(SYS_getcwd, bad, 1000), EFAULT);
        CHECK_FAILS(syscall(SYS_uname, bad), EFAULT);
        CHECK_FAILS(syscall(SYS_clock_gettime, CLOCK_REALTIME, bad), EFAULT);
        CHECK_FAILS(syscall(SYS_rt_sigaction, SIGUSR1, bad, 0, 8), EFAULT);
    }
    CHECK_FAILS(pread(file, read_only, 4, 0), EFAULT);
    CHECK_FAILS(read(-1, read_only, 0), EBADF);
    CHECK_FAILS(close(1 << 30), EBADF);
}

CASE_WITHOUT_QEMU(transfer_stops_at_the_first_bad_page) {
    char *end = map_pages(2, READ_WRITE) + PAGE;
    int file = create("file", "0123456789");
    CHECK(munmap(end, PAGE) == 0);
    CHECK(pread(file, end - 4, 10, 0) == 4 && memcmp(end - 4, "0123", 4) == 0);
    CHECK(write(file, end - 4, 1 << 30) == 4);
    CHECK_FAILS(open(end - 4, O_RDONLY), EFAULT);
}

CASE(descriptors_share_a_position) {
    char first[3] = "", second[5] = "";
    int file = create("file", "abcdef"), copy = fcntl(file, F_DUPFD_CLOEXEC, 20);
    CHECK(copy == 20 && fcntl(copy, F_GETFD) == FD_CLOEXEC && fcntl(file, F_GETFD) == 0);
    CHECK(lseek(copy, 1, SEEK_SET) == 1 && dup2(file, 30) == 30 && close(file) == 0);
    CHECK(readv(30, (struct iovec[]){{first, 2}, {NULL, 0}, {second, 4}}, 3) == 5);
    CHECK(strcmp(first, "bc") == 0 && strcmp(second, "def") == 0 && dup(copy) == file);
    CHECK(fcntl(copy, F_SETFL, O_APPEND) == 0 && (fcntl(30, F_GETFL) & O_APPEND));
    CHECK(lseek(30, 0, SEEK_SET) == 0);
    CHECK(writev(30, (struct iovec[]){{"g", 1}, {"hi", 2}}, 2) == 3);
    CHECK(strcmp(contents_of("file"), "abcdefghi") == 0);
    CHECK(close_range(20, 40, 0) == 0);
    CHECK_FAILS(close(30), EBADF);
}

CASE(names_are_made_moved_and_removed) {
    char target[16] = "";
    CHECK(mkdir("tree", 0777) == 0 && close(create("tree/a", "a")) == 0);
    int tree = open("tree", O_RDONLY | O_DIRECTORY);
    CHECK(symlinkat("a", tree, "soft") == 0 && linkat(tree, "a", tree, "hard", 0) == 0);
    CHECK(readlink("tree/soft", target, sizeof target) == 1 && *contents_of("tree/soft") == 'a');
    CHECK_FAILS(mkdir("tree", 0777), EEXIST);
    CHECK_FAILS(open("tree/soft", O_RDONLY | O_NOFOLLOW), ELOOP);
    CHECK_FAILS(open("tree/a", O_RDONLY | O_DIRECTORY), ENOTDIR);
    CHECK_FAILS(open("tree/a/", O_RDONLY), ENOTDIR);
    CHECK_FAILS(open("tree/a", O_WRONLY | O_CREAT | O_EXCL, 0666), EEXIST);
    CHECK_FAILS(open("tree/none/a", O_WRONLY | O_CREAT, 0666), ENOENT);
    CHECK_FAILS(renameat2(tree, "a", tree, "soft", RENAME_NOREPLACE), EEXIST);
    CHECK(rename("tree/a", "tree/b") == 0 && symlink("loop", "tree/loop") == 0);
    CHECK_FAILS(access("tree/soft", F_OK), ENOENT);
    CHECK_FAILS(access("tree/loop", F_OK), ELOOP);
    CHECK(fchdir(tree) == 0 && *contents_of("../tree/./b") == 'a');
    CHECK(strcmp(strrchr(getcwd(NULL, 0), '/'), "/tree") == 0);
    CHECK_FAILS(rmdir("../tree"), ENOTEMPTY);
    CHECK(unlink("b") + unlink("hard") + unlink("soft") + unlink("loop") == 0);
    CHECK_FAILS(rmdir("."), EINVAL);
    CHECK(chdir("..") == 0 && rmdir("tree") == 0);
}

CASE(directory_lists_each_name_once) {
    CHECK(mkdir("list", 0777) == 0 && chdir("list") == 0);
    for (char name[2] = "a"; *name < 'k'; ++*name) close(create(name, ""));
    int directory = open(".", O_RDONLY);
    for (int pass = 0; pass < 2; pass++) {
        _Alignas(8) char buffer[80];
        int seen = 0, count = 0;
        for (long size; (size = getdents64(directory, buffer, sizeof buffer)) > 0;) {
            for (char *at = buffer; at < buffer + size; at += ((struct dirent *)at)->d_reclen) {
                const struct dirent *entry = (struct dirent *)at;
                struct stat status;
                count++;
                if (entry->d_name[0] == '.') continue;
                seen |= 1 << (entry->d_name[0] - 'a');
                CHECK(stat(entry->d_name, &status) == 0 && status.st_ino == entry->d_ino);
            }
        }
        CHECK(seen == 0x3ff && count == 12 && lseek(directory, 0, SEEK_SET) == 0);
    }
}

CASE(status_follows_changes) {
    struct stat status;
    struct statx extended;
    struct statfs system;
    umask(027);
    unlink("status");
    int file = create("status", "12345");
    CHECK(stat("status", &status) == 0 && status.st_mode == (S_IFREG | 0640));
    CHECK(status.st_size == 5 && status.st_uid == getuid() && status.st_nlink == 1);
    CHECK(chmod("status", 0600) == 0 && truncate("status", 2) == 0 && fsync(file) == 0);
    CHECK(fchown(file, getuid(), -1) == 0 && posix_fallocate(file, 0, 100) == 0);
    CHECK(futimens(file, (struct timespec[]){{1000, 1}, {2000, 2}}) == 0);
    CHECK(statx(AT_FDCWD, "status", 0, STATX_BASIC_STATS, &extended) == 0);
    CHECK(extended.stx_size == 100 && extended.stx_mode == (S_IFREG | 0600));
    CHECK(extended.stx_ino == status.st_ino && extended.stx_atime.tv_sec == 1000);
    CHECK(extended.stx_mtime.tv_sec == 2000 && extended.stx_mtime.tv_nsec == 2);
    CHECK(fchmod(file, 0644) == 0 && utimensat(AT_FDCWD, "status", NULL, 0) == 0);
    CHECK(fstat(file, &status) == 0 && labs(status.st_mtime - time(NULL)) < 60);
    CHECK(statfs(".", &system) == 0 && system.f_bsize > 0 && fstatfs(file, &system) == 0);
}

CASE(locks_exclude_other_open_files) {
    int first = create("locked", "text"), second = open("locked", O_RDWR);
    struct flock lock = {.l_type = F_WRLCK, .l_start = 1, .l_len = 2}, query = {F_RDLCK};
    CHECK(fcntl(first, F_SETLK, &lock) == 0 && fcntl(second, F_OFD_GETLK, &query) == 0);
    CHECK(query.l_type == F_WRLCK && query.l_start == 1 && query.l_len == 2);
    CHECK(flock(first, LOCK_EX) == 0);
    CHECK_FAILS(flock(second, LOCK_SH | LOCK_NB), EWOULDBLOCK);
}

CASE(extended_attributes_round_trip) {
    char value[64];
    int file = create("tagged", "");
    CHECK_FAILS(getxattr("absent", "user.tag", value, sizeof value), ENOENT);
    if (setxattr("tagged", "user.tag", "abc", 3, 0) != 0) {
        CHECK(errno == EOPNOTSUPP); /* the host's file system decides */
        return;
    }
    CHECK(fgetxattr(file, "user.tag", value, sizeof value) == 3 && memcmp(value, "abc", 3) == 0);
    CHECK(lgetxattr("tagged", "user.tag", NULL, 0) == 3);
    CHECK(listxattr("tagged", value, sizeof value) >= 9 && fremovexattr(file, "user.tag") == 0);
    CHECK_FAILS(getxattr("tagged", "user.tag", value, sizeof value), ENODATA);
}

CASE(files_are_copied_within_the_kernel) {
    int from = create("from", "abcdef"), to = create("to", "");
    off_t offset = 4;
    CHECK(sendfile(to, from, &offset, 100) == 2 && offset == 6 && lseek(from, 0, SEEK_SET) == 0);
    CHECK(copy_file_range(from, NULL, to, NULL, 3, 0) == 3 && lseek(from, 0, SEEK_CUR) == 3);
    CHECK(strcmp(contents_of("to"), "efabc") == 0);
}

CASE(pipe_reports_its_state) {
    int ends[2], waiting = 0;
    char bytes[8];
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    struct pollfd requests[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}, {99, POLLIN}};
    CHECK_FAILS(read(ends[0], bytes, 8), EAGAIN);
    CHECK_FAILS(lseek(ends[0], 0, SEEK_SET), ESPIPE);
    CHECK(poll(requests, 1, 1) == 0 && poll(requests, 3, -1) == 2);
    CHECK(requests[1].revents == POLLOUT && requests[2].revents == POLLNVAL);
    CHECK(write(ends[1], "abc", 3) == 3 && ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 3);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    CHECK(select(ends[0] + 1, &set, NULL, NULL, NULL) == 1 && read(ends[0], bytes, 8) == 3);
    struct timeval timeout = {0, 500};
    CHECK(select(ends[0] + 1, &set, NULL, NULL, &timeout) == 0 && !FD_ISSET(ends[0], &set));
    CHECK(timeout.tv_usec == 0 && close(ends[1]) == 0 && read(ends[0], bytes, 8) == 0);
    CHECK(poll(requests, 1, -1) == 1 && requests[0].revents == POLLHUP && !isatty(ends[0]));
}

CASE(closed_pipe_raises_sigpipe) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK_RAISES(SIGPIPE, (void)!write(ends[1], "x", 1));
    signal(SIGPIPE, SIG_IGN);
    CHECK_FAILS(write(ends[1], "x", 1), EPIPE);
}

CASE(event_counter_adds_up) {
    eventfd_t value = 0;
    int counter = eventfd(2, EFD_NONBLOCK);
    CHECK(eventfd_write(counter, 3) == 0 && poll(&(struct pollfd){counter, POLLIN}, 1, 0) == 1);
    CHECK(eventfd_read(counter, &value) == 0 && value == 5);
    CHECK_FAILS(eventfd_read(counter, &value), EAGAIN);
}

CASE(epoll_reports_levels_edges_and_single_shots) {
    const uint32_t kinds[] = {0, EPOLLET, EPOLLONESHOT};
    struct epoll_event events[4];
    int list = epoll_create1(0), ends[3][2];
    for (int i = 0; i < 3; i++) {
        struct epoll_event wanted = {EPOLLIN | kinds[i], {.u64 = i}};
        CHECK(pipe(ends[i]) == 0 && epoll_ctl(list, EPOLL_CTL_ADD, ends[i][0], &wanted) == 0);
        CHECK_FAILS(epoll_ctl(list, EPOLL_CTL_ADD, ends[i][0], &wanted), EEXIST);
    }
    CHECK_FAILS(epoll_ctl(list, EPOLL_CTL_ADD, create("file", ""), events), EPERM);
    CHECK(epoll_wait(list, events, 4, 1) == 0);
    for (int i = 0; i < 3; i++) CHECK(write(ends[i][1], "x", 1) == 1);
    CHECK(poll(&(struct pollfd){list, POLLIN}, 1, 0) == 1 && epoll_wait(list, events, 4, -1) == 3);
    CHECK(epoll_wait(list, events, 4, 0) == 1 && events[0].data.u64 == 0);
    CHECK(close(ends[0][0]) == 0 && write(ends[1][1], "x", 1) + write(ends[2][1], "x", 1) == 2);
    CHECK(epoll_wait(list, events, 4, 0) == 1 && events[0].data.u64 == 1);
    CHECK(epoll_ctl(list, EPOLL_CTL_DEL, ends[1][0], NULL) == 0);
    CHECK_FAILS(epoll_ctl(list, EPOLL_CTL_MOD, ends[1][0], events), ENOENT);
}

CASE(open_directory_survives_a_rename) {
    CHECK(mkdir("old", 0777) == 0 && chdir("old") == 0 && close(create("file", "text")) == 0);
    int directory = open(".", O_RDONLY);
    CHECK(rename("../old", "../new") == 0 && *contents_of("file") == 't');
    CHECK(unlinkat(directory, "file", 0) == 0 && chdir("..") == 0 && rmdir("new") == 0);
}

static const char *link_to(int file) {
    static char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

CASE(open_file_is_opened_afresh_through_proc) {
    char text[8];
    int first = memfd_create("file", 0);
    CHECK(write(first, "hello", 5) == 5);
    int second = open(link_to(first), O_RDONLY);
    CHECK(read(second, text, 2) == 2 && text[1] == 'e' && lseek(first, 0, SEEK_CUR) == 5);
    CHECK_FAILS(write(second, "x", 1), EBADF);
    CHECK(open(link_to(second), O_WRONLY | O_TRUNC) >= 0 && lseek(first, 0, SEEK_END) == 0);

    int unnamed = open(".", O_TMPFILE | O_WRONLY, 0600);
    if (unnamed < 0 && errno == EOPNOTSUPP) return; /* by the host's file system */
    CHECK(write(unnamed, "kept", 4) == 4);
    CHECK(linkat(AT_FDCWD, link_to(unnamed), AT_FDCWD, "named", AT_SYMLINK_FOLLOW) == 0);
    CHECK(strcmp(contents_of("named"), "kept") == 0);
}

CASE(final_slash_changes_no_name_behind_a_link) {
    struct stat status;
    CHECK(mkdir("folder/", 0777) == 0 && symlink("folder", "link") == 0);
    CHECK(symlink("absent", "dangling") == 0);
    CHECK_FAILS(rmdir("link/"), ENOTDIR);
    CHECK_FAILS(rename("link/", "moved"), ENOTDIR);
    CHECK_FAILS(mkdir("dangling/", 0777), EEXIST);
    CHECK(lstat("link/", &status) == 0 && S_ISDIR(status.st_mode) && rmdir("folder//") == 0);
}

CASE_WITHOUT_QEMU(vectors_take_an_offset_or_the_position) {
    char text[4];
    int file = memfd_create("file", 0);
    CHECK(syscall(SYS_pwritev2, file, &(struct iovec){"abcd", 4}, 1, -1L, 0, 0) == 4);
    CHECK(syscall(SYS_preadv2, file, &(struct iovec){text, 4}, 1, 1L, 0, 0) == 3 && *text == 'b');
    CHECK(lseek(file, 0, SEEK_CUR) == 4);
}

CASE(file_is_sent_into_a_pipe) {
    char text[4];
    int ends[2], file = memfd_create("file", 0);
    CHECK(pipe(ends) == 0 && write(file, "abcd", 4) == 4);
    CHECK(sendfile(ends[1], file, &(off_t){1}, 9) == 3);
    CHECK(read(ends[0], text, sizeof text) == 3 && *text == 'b');
}

static int is_stamped_now(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_mtime == time(NULL);
}

CASE_WITHOUT_QEMU(changed_name_stamps_its_directory_with_simulated_time) {
    CHECK(open("file", O_CREAT | O_WRONLY, 0666) >= 0 && is_stamped_now("."));
    CHECK(sleep(1) == 0 && mkdir("folder", 0777) == 0 && is_stamped_now("."));
    CHECK(sleep(1) == 0 && link("file", "folder/second") == 0 && is_stamped_now("folder"));
    CHECK(!is_stamped_now("."));
    CHECK(sleep(1) == 0 && rename("file", "folder/first") == 0);
    CHECK(is_stamped_now(".") && is_stamped_now("folder"));
    CHECK(sleep(1) == 0 && unlink("folder/first") == 0 && is_stamped_now("folder"));
}
