#include "tests/attribute/made_up_program.h"

#include "tests/attribute/trace_script.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

enum { FUNCTION_BYTES = 0x100, FUNCTIONS = 6, PLT_BYTES = 48 };
enum { NO_SECTION, TEXT, PLT_SECTION, SYMBOLS, STRINGS, SECTIONS };

struct image {
    union {
        struct {
            Elf64_Ehdr header;
            Elf64_Phdr segment;
        };
        uint32_t words[PROGRAM_BYTES / 4];
    };
    Elf64_Shdr sections[SECTIONS];
    Elf64_Sym symbols[FUNCTIONS + 2];
    char strings[128];
};

static uint32_t add_string(struct image *image, const char *text) {
    uint32_t at = 1;
    while (image->strings[at]) at += strlen(image->strings + at) + 1;
    g_strlcpy(image->strings + at, text, sizeof image->strings - at);
    return at;
}

static void add_symbols(struct image *image) {
    static const char *const names[FUNCTIONS] = {"main", "a", "b", "c", "handler", "leaf"};
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        image->symbols[i + 1] = (Elf64_Sym){add_string(image, names[i]), STT_FUNC,      0, TEXT,
                                            MAIN + i * FUNCTION_BYTES,   FUNCTION_BYTES};
    }
    image->symbols[FUNCTIONS + 1] =
        (Elf64_Sym){add_string(image, "counters"), STT_OBJECT, 0, TEXT, COUNTERS_VARIABLE, 128};
}

static Elf64_Shdr code_section(uint32_t name, uint64_t address, uint64_t size) {
    return (Elf64_Shdr){.sh_name = name,
                        .sh_type = SHT_PROGBITS,
                        .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                        .sh_addr = address,
                        .sh_offset = address - PROGRAM_BASE,
                        .sh_size = size};
}

static void add_sections(struct image *image) {
    image->sections[TEXT] = code_section(add_string(image, ".text"), MAIN, PLT - MAIN);
    image->sections[PLT_SECTION] = code_section(add_string(image, ".plt"), PLT, PLT_BYTES);
    image->sections[SYMBOLS] = (Elf64_Shdr){.sh_name = add_string(image, ".symtab"),
                                            .sh_type = SHT_SYMTAB,
                                            .sh_offset = offsetof(struct image, symbols),
                                            .sh_size = sizeof image->symbols,
                                            .sh_link = STRINGS,
                                            .sh_entsize = sizeof(Elf64_Sym)};
    image->sections[STRINGS] = (Elf64_Shdr){.sh_type = SHT_STRTAB,
                                            .sh_offset = offsetof(struct image, strings),
                                            .sh_size = sizeof image->strings};
}

char *made_up_program_write(void) {
    struct image image = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(image.words); i++) image.words[i] = NOP;
    image.header = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = EM_RISCV,
        .e_version = EV_CURRENT,
        .e_phoff = offsetof(struct image, segment),
        .e_shoff = offsetof(struct image, sections),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = 1,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTIONS,
        .e_shstrndx = STRINGS,
    };
    image.segment = (Elf64_Phdr){.p_type = PT_LOAD,
                                 .p_flags = PF_R | PF_X,
                                 .p_vaddr = PROGRAM_BASE,
                                 .p_filesz = PROGRAM_BYTES,
                                 .p_memsz = PROGRAM_BYTES};
    add_symbols(&image);
    add_sections(&image);

    char *path = NULL;
    const int descriptor = g_file_open_tmp("made-up-XXXXXX", &path, NULL);
    assert_int_equal(write(descriptor, &image, sizeof image), sizeof image);
    close(descriptor);
    return path;
}
