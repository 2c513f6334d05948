#include "sim/linux/loader/elf_image.h"

#include "sim/linux/abi.h"
#include "sim/linux/bare/semihosting.h"
#include "sim/linux/loader/identify.h"

#include <gelf.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PROGRAM_HEADERS = 1024 };

struct reader {
    struct elf_image *image;
    Elf *elf;
    uint64_t file_size;
    bool has_linux_note, needs_libraries;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static Elf *open_elf(int descriptor) {
    elf_version(EV_CURRENT);
    return elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
}

static bool damaged(struct error *error, const char *reason) {
    return error_set_kind(error, ERROR_NOT_RUNNABLE, "is a damaged ELF file: %s", reason);
}

/* A segment's bytes, which live as long as the reader; or NULL. */
static Elf_Data *contents(const struct reader *reader, const Elf64_Phdr *segment, Elf_Type type) {
    if (segment->p_filesz == 0) return NULL;
    return elf_getdata_rawchunk(reader->elf, (int64_t)segment->p_offset, segment->p_filesz, type);
}

static bool add_segment(struct reader *reader, const Elf64_Phdr *segment, struct error *error) {
    if (segment->p_memsz == 0) return true;
    if (segment->p_filesz > segment->p_memsz)
        return damaged(error, "a segment is larger in the file than in memory");
    uint64_t room = UINT64_MAX - PAGE_BYTES - MAX(segment->p_vaddr, segment->p_paddr);
    if (room > UINT64_MAX - PAGE_BYTES || segment->p_memsz > room)
        return damaged(error, "a segment runs past the last address");
    if (segment->p_filesz > 0 &&
        !identify_check_extent(reader->file_size, segment->p_offset, segment->p_filesz, error))
        return false;
    g_array_append_val(reader->image->segments, *segment);
    return true;
}

static bool read_interpreter(struct reader *reader, const Elf64_Phdr *segment,
                             struct error *error) {
    const Elf_Data *data = contents(reader, segment, ELF_T_BYTE);
    const char *path = data ? data->d_buf : NULL;
    if (!path || data->d_size > PATH_MAX || !*path || path[data->d_size - 1] != '\0')
        return error_set_kind(error, ERROR_NOT_RUNNABLE,
                              "names no dynamic linker: it is damaged, or holds only debug data");
    if (!reader->image->interpreter) reader->image->interpreter = g_strdup(path);
    return true;
}

static bool has_linux_note(Elf_Data *notes) {
    GElf_Nhdr note;
    size_t next = 0, name = 0, description = 0;
    while (notes && (next = gelf_getnote(notes, next, &note, &name, &description)) > 0)
        if (note.n_type == NT_GNU_ABI_TAG && note.n_namesz == sizeof ELF_NOTE_GNU) return true;
    return false;
}

static bool needs_libraries(Elf_Data *dynamic) {
    GElf_Dyn entry;
    for (int i = 0; dynamic && gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_NEEDED) return true;
    return false;
}

static bool read_program_header(struct reader *reader, int index, struct error *error) {
    Elf64_Phdr header;
    if (!gelf_getphdr(reader->elf, index, &header)) return damaged(error, elf_errmsg(-1));
    switch (header.p_type) {
    case PT_LOAD: return add_segment(reader, &header, error);
    case PT_INTERP: return read_interpreter(reader, &header, error);
    case PT_GNU_STACK: reader->image->executable_stack = header.p_flags & PF_X; break;
    case PT_NOTE:
        reader->has_linux_note |= has_linux_note(contents(reader, &header, ELF_T_NHDR));
        break;
    case PT_DYNAMIC:
        reader->needs_libraries |= needs_libraries(contents(reader, &header, ELF_T_DYN));
        break;
    default: break;
    }
    return true;
}

static void find_host_symbols(const struct reader *reader) {
    Elf_Scn *section = NULL;
    GElf_Shdr header = {0};
    while ((section = elf_nextscn(reader->elf, section)))
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) break;
    Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(reader->elf, header.sh_link, symbol.st_name);
        if (g_strcmp0(name, "tohost") == 0) reader->image->tohost = symbol.st_value;
        if (g_strcmp0(name, "fromhost") == 0) reader->image->fromhost = symbol.st_value;
    }
}

/* Whether the code from `entry` on soon writes mtvec or reads mhartid, as start-up code does. */
static bool starts_in_machine_mode(const uint8_t *code, size_t size) {
    enum { REACH = 256 };
    const uint32_t write_mtvec = 0x30501073, any_source = 0x000f8000;
    const uint32_t read_mhartid = 0xf1402073, any_destination = 0x00000f80;
    for (size_t at = 0; at + 4 <= MIN(size, REACH); at += (code[at] & 3) == 3 ? 4 : 2) {
        uint32_t bits = 0;
        memcpy(&bits, code + at, sizeof bits);
        if ((bits & ~any_source) == write_mtvec || (bits & ~any_destination) == read_mhartid)
            return true;
    }
    return false;
}

static bool has_bare_metal_code(const struct reader *reader, const Elf64_Phdr *segment) {
    const Elf_Data *code = contents(reader, segment, ELF_T_BYTE);
    if (!code) return false;
    uint64_t entry = reader->image->header.e_entry - segment->p_vaddr;
    return memmem(code->d_buf, code->d_size, semihosting_call, sizeof semihosting_call) ||
           (entry < code->d_size &&
            starts_in_machine_mode((const uint8_t *)code->d_buf + entry, code->d_size - entry));
}

/* ELF has no mark for this. Linux programs are linked at 0x10000, and boards have memory far
 * above it; a program that is linked low gives itself away by how it talks to the machine. */
static bool is_bare_metal(const struct reader *reader, const Elf64_Phdr *entry_segment) {
    const struct elf_image *image = reader->image;
    if (image->header.e_type != ET_EXEC || image->interpreter || reader->has_linux_note)
        return false;
    find_host_symbols(reader);
    return image->tohost || image->header.e_entry >= MEMORY_DEVICES_END ||
           has_bare_metal_code(reader, entry_segment);
}

static const Elf64_Phdr *find_entry_segment(const struct elf_image *image) {
    for (guint i = 0; i < image->segments->len; i++) {
        const Elf64_Phdr *segment = elf_image_segment(image, i);
        if (image->header.e_entry - segment->p_vaddr < segment->p_filesz) return segment;
    }
    return NULL;
}

bool elf_image_read(struct elf_image *image, int descriptor, struct error *error) {
    *image = (struct elf_image){.segments = g_array_new(false, false, sizeof(Elf64_Phdr))};
    struct stat status;
    if (fstat(descriptor, &status) != 0) return error_set(error, "%s", strerror(errno));
    uint64_t file_size = (uint64_t)status.st_size;
    const Elf64_Ehdr *header = &image->header;
    if (!identify_executable(descriptor, file_size, &image->header, error)) return false;
    if (header->e_phnum > MAX_PROGRAM_HEADERS) return damaged(error, "too many program headers");

    g_autoptr(Elf) elf = open_elf(descriptor);
    if (!elf) return damaged(error, elf_errmsg(-1));
    struct reader reader = {.image = image, .elf = elf, .file_size = file_size};
    for (int i = 0; i < header->e_phnum; i++)
        if (!read_program_header(&reader, i, error)) return false;

    if (header->e_type == ET_DYN && !image->interpreter &&
        (reader.needs_libraries || header->e_entry == 0))
        return error_set_kind(error, ERROR_NOT_RUNNABLE, "is a shared library, not a program");
    const Elf64_Phdr *entry_segment = find_entry_segment(image);
    if (!entry_segment || header->e_entry % 2 != 0)
        return error_set_kind(error, ERROR_NOT_RUNNABLE,
                              "has no code at its entry point: it is damaged, or holds only "
                              "debug data");
    image->bare_metal = is_bare_metal(&reader, entry_segment);
    return true;
}

void elf_image_clear(struct elf_image *image) {
    if (image->segments) g_array_unref(image->segments);
    g_free(image->interpreter);
}

bool elf_link_address(int descriptor, uint64_t offset, uint64_t *address) {
    g_autoptr(Elf) elf = open_elf(descriptor);
    GElf_Phdr segment;
    bool found = false;
    /* Two segments may share a page of the file; the executable one is meant. */
    for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || offset < page_floor(segment.p_offset) ||
            offset >= segment.p_offset + segment.p_filesz)
            continue;
        *address = segment.p_vaddr - segment.p_offset + offset;
        found = true;
        if (segment.p_flags & PF_X) break;
    }
    return found;
}
