/* What the loaders need of an executable, checked so that they can trust it. */
#ifndef TEASIM_SIM_LINUX_LOADER_ELF_IMAGE_H
#define TEASIM_SIM_LINUX_LOADER_ELF_IMAGE_H

#include "base/error.h"

#include <elf.h>
#include <glib.h>

typedef struct elf_image {
    Elf64_Ehdr header;
    GArray *segments;  /* Elf64_Phdr, of PT_LOAD: at least one; each is in the file, none wraps */
    char *interpreter; /* NULL if it is static */
    bool executable_stack;
    bool bare_metal;
    uint64_t tohost, fromhost; /* the symbols' values, or 0 */
} elf_image;

/* Fails with what the file is instead, in words that follow its name. Clear `image` either way. */
bool elf_image_read(struct elf_image *image, int descriptor, struct error *error);
void elf_image_clear(struct elf_image *image);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(elf_image, elf_image_clear)

static inline const Elf64_Phdr *elf_image_segment(const struct elf_image *image, guint index) {
    return &g_array_index(image->segments, Elf64_Phdr, index);
}

/* The address that objdump shows for the code at `offset` in a file. Returns false if the file is
 * not ELF, or no segment holds it or starts in its page. */
bool elf_link_address(int descriptor, uint64_t offset, uint64_t *address);

#endif
