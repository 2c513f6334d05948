#include "tea/symbols/symbol_table.h"

#include "tea/symbols/encoding.h"
#include "tea/symbols/ranges.h"

#include <string.h>

enum { PLT_HEADER_BYTES = 32, PLT_ENTRY_BYTES = 16, NAME_BLOCK_BYTES = 1 << 14 };

static void add_code(struct symbol_table *table, uint64_t address, uint64_t size) {
    const struct code_range range = {address, address + size};
    if (range.end > address && size <= UINT32_MAX) g_array_append_val(table->code, range);
}

static void read_code_ranges(struct symbol_table *table, Elf *elf) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR)) {
            add_code(table, header.sh_addr, header.sh_size);
        }
    }
    const bool has_sections = table->code->len > 0;
    GElf_Phdr segment;
    for (int i = 0; !has_sections && gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) {
            add_code(table, segment.p_vaddr, segment.p_filesz);
        }
    }
    g_array_sort(table->code, ranges_compare);
}

static void add_mark(struct symbol_table *table, struct mark mark) {
    const struct code_range *code = ranges_floor(table->code, mark.address);
    if (code && mark.address < code->end) g_array_append_val(table->marks, mark);
}

static void add_symbol(struct symbol_table *table, const GElf_Sym *symbol, const char *name) {
    /* "$x" and ".L1" are the assembler's own. */
    if (!name || !*name || *name == '$' || g_str_has_prefix(name, ".L")) return;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS) return;
    const gssize unversioned = (gssize)strcspn(name + 1, "@") + 1;
    struct mark mark = {
        .address = symbol->st_value,
        .size = symbol->st_size,
        .name = g_string_chunk_insert_len(table->names, name, unversioned),
        .origin = MARK_FUNCTION,
        .local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL,
    };
    switch (GELF_ST_TYPE(symbol->st_info)) {
    case STT_OBJECT: g_array_append_val(table->variables, mark); break;
    case STT_FUNC:
    case STT_GNU_IFUNC: add_mark(table, mark); break;
    case STT_NOTYPE:
        mark.origin = mark.local ? MARK_LOCAL_LABEL : MARK_LABEL;
        add_mark(table, mark);
        break;
    default: break;
    }
}

/* Returns false if the file has no such table. */
static bool read_symbols(struct symbol_table *table, const struct elf_file *file,
                         const char *section_name) {
    GElf_Shdr header;
    Elf_Scn *section = file ? elf_file_section(file, section_name, &header) : NULL;
    if (!section) return false;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        add_symbol(table, &symbol, elf_strptr(file->elf, header.sh_link, symbol.st_name));
    }
    return true;
}

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

/* The name that .rela.plt binds to each slot of the GOT. */
static GHashTable *read_bindings(const struct elf_file *file) {
    GHashTable *names = g_hash_table_new(NULL, NULL);
    GElf_Shdr header, symbols_header;
    Elf_Scn *section = elf_file_section(file, ".rela.plt", &header);
    Elf_Scn *symbols = section ? elf_getscn(file->elf, header.sh_link) : NULL;
    if (!gelf_getshdr(symbols, &symbols_header)) return names;
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &relocation); i++) {
        if (gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol)) {
            g_hash_table_insert(names, GSIZE_TO_POINTER(relocation.r_offset),
                                elf_strptr(file->elf, symbols_header.sh_link, symbol.st_name));
        }
    }
    return names;
}

/* An entry starts with an auipc and a load, which between them name its slot. */
static uint64_t slot_of_stub(uint64_t address, const uint8_t *code) {
    const int32_t high = (int32_t)(word_at(code) & 0xfffff000);
    const int32_t low = (int32_t)word_at(code + 4) >> 20;
    return address + (uint64_t)((int64_t)high + low);
}

static void read_stubs(struct symbol_table *table, const struct elf_file *file) {
    GElf_Shdr header;
    const Elf_Data *data = elf_getdata(elf_file_section(file, ".plt", &header), NULL);
    if (!data || data->d_size < PLT_HEADER_BYTES) return;
    const uint8_t *code = data->d_buf;
    /* A static program's PLT has no header, and starts with an entry. */
    const bool has_header = encoding_major(word_at(code + 4)) != MAJOR_LOAD;
    if (has_header) {
        add_mark(table, (struct mark){header.sh_addr, PLT_HEADER_BYTES, ".plt", MARK_BINDER, true});
    }
    g_autoptr(GHashTable) bindings = read_bindings(file);
    for (size_t at = has_header ? PLT_HEADER_BYTES : 0; at + PLT_ENTRY_BYTES <= data->d_size;
         at += PLT_ENTRY_BYTES) {
        struct mark mark = {header.sh_addr + at, PLT_ENTRY_BYTES, .origin = MARK_STUB};
        const uint64_t slot = slot_of_stub(mark.address, code + at);
        const char *target = g_hash_table_lookup(bindings, GSIZE_TO_POINTER(slot));
        g_autofree char *name = target && *target ? g_strconcat(target, "@plt", NULL) : NULL;
        if (name) mark.name = g_string_chunk_insert(table->names, name);
        add_mark(table, mark);
    }
}

/* RISC-V tools give each entry's start as 32 bits relative to itself, and then its size. */
static void read_unwind_entries(struct symbol_table *table, const struct elf_file *file) {
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_file_section(file, ".eh_frame", &header), NULL);
    const unsigned char *identity = (const unsigned char *)elf_getident(file->elf, NULL);
    Dwarf_CFI_Entry entry;
    Dwarf_Off offset = 0;
    while (data && dwarf_next_cfi(identity, data, true, offset, &offset, &entry) == 0) {
        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < 8) continue;
        const uint64_t here = header.sh_addr + (entry.fde.start - (const uint8_t *)data->d_buf);
        add_mark(table, (struct mark){.address = here + (int32_t)word_at(entry.fde.start),
                                      .size = word_at(entry.fde.start + 4),
                                      .origin = MARK_UNWIND});
    }
}

static int64_t jal_offset(uint32_t bits) {
    return (int64_t)(encoding_field(bits, 30, 21) << 1 | encoding_field(bits, 20, 20) << 11 |
                     encoding_field(bits, 19, 12) << 12) -
           (encoding_field(bits, 31, 31) << 20);
}

/* Older compilers leave C functions out of .eh_frame, but most are called from somewhere. */
static void read_call_targets(struct symbol_table *table, const struct elf_file *file) {
    GElf_Ehdr program;
    if (gelf_getehdr(file->elf, &program)) {
        add_mark(table, (struct mark){.address = program.e_entry, .origin = MARK_CALL_TARGET});
    }
    GElf_Shdr header;
    const Elf_Data *data = elf_getdata(elf_file_section(file, ".text", &header), NULL);
    uint32_t bits;
    for (size_t at = 0;
         data && encoding_fetch((const uint8_t *)data->d_buf + at, data->d_size - at, &bits);
         at += encoding_length(bits)) {
        if (encoding_major(bits) == MAJOR_JAL && encoding_rd(bits) == ENCODING_RA) {
            add_mark(table, (struct mark){.address = header.sh_addr + at + jal_offset(bits),
                                          .origin = MARK_CALL_TARGET});
        }
    }
}

/* The C library's BSD aliases of memcmp, strchr and strrchr. */
static bool is_obsolete(const char *name) {
    return g_strv_contains((const char *[]){"bcmp", "index", "rindex", NULL}, name);
}

/* Of aliases, users know "malloc" better than "__libc_malloc". */
static int compare_marks(const void *left, const void *right) {
    const struct mark *a = left, *b = right;
    if (a->address != b->address) return COMPARE(a->address, b->address);
    if (a->origin != b->origin) return COMPARE(a->origin, b->origin);
    if (!a->name || !b->name) return 0;
    const size_t underscores_a = strspn(a->name, "_"), underscores_b = strspn(b->name, "_");
    if (underscores_a != underscores_b) return COMPARE(underscores_a, underscores_b);
    if (a->local != b->local) return COMPARE(a->local, b->local);
    if (is_obsolete(a->name) != is_obsolete(b->name)) return is_obsolete(a->name) ? 1 : -1;
    const size_t length_a = strlen(a->name), length_b = strlen(b->name);
    return length_a != length_b ? COMPARE(length_a, length_b) : strcmp(a->name, b->name);
}

struct symbol_table symbol_table_read(const struct elf_file *file, const struct elf_file *debug) {
    struct symbol_table table = {
        .code = g_array_new(false, false, sizeof(struct code_range)),
        .marks = g_array_new(false, false, sizeof(struct mark)),
        .variables = g_array_new(false, false, sizeof(struct mark)),
        .names = g_string_chunk_new(NAME_BLOCK_BYTES),
    };
    read_code_ranges(&table, file->elf);
    if (!read_symbols(&table, debug, ".symtab") && !read_symbols(&table, file, ".symtab")) {
        read_symbols(&table, file, ".dynsym");
        read_call_targets(&table, file);
    }
    read_stubs(&table, file);
    read_unwind_entries(&table, file);
    g_array_sort(table.marks, compare_marks);
    g_array_sort(table.variables, compare_marks);
    return table;
}

void symbol_table_clear(struct symbol_table *table) {
    g_array_unref(table->code);
    g_array_unref(table->marks);
    g_array_unref(table->variables);
    g_string_chunk_free(table->names);
}
