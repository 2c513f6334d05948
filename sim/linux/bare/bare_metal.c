#include "sim/linux/bare/bare_metal.h"

#include "sim/isa/extensions.h"
#include "sim/linux/bare/semihosting.h"
#include "sim/linux/bare/tohost.h"
#include "sim/linux/fault.h"

#include <inttypes.h>

enum { THREAD = 1, CHUNK_BYTES = 65536, MTVEC_MODE = 3, MPP_SHIFT = 11 };

static bool is_ram(uint64_t start, uint64_t size) {
    return size <= MEMORY_END && memory_is_ram(start) && memory_is_ram(start + size - 1) &&
           (start >= MEMORY_DEVICES_END || start + size <= MEMORY_DEVICES_START);
}

/* Segments go to their physical addresses: start-up code copies .data from there itself. */
static bool load_segment(struct bare_metal *machine, const Elf64_Phdr *segment,
                         struct error *error) {
    struct file *program = machine->descriptors->system->program;
    struct memory *memory = machine->platform->memory;
    if (segment->p_filesz > 0 && !is_ram(segment->p_paddr, segment->p_filesz))
        return error_set_kind(error, ERROR_NOT_RUNNABLE,
                              "is a bare-metal program with a segment at 0x%" PRIx64
                              ", outside RAM; link it at 0x80000000",
                              segment->p_paddr);
    g_autofree uint8_t *chunk = g_malloc(CHUNK_BYTES);
    for (uint64_t done = 0; done < segment->p_filesz; done += CHUNK_BYTES) {
        size_t size = MIN(CHUNK_BYTES, segment->p_filesz - done);
        if (file_read(program, chunk, size, (int64_t)(segment->p_offset + done)) != (int64_t)size)
            return error_set_kind(error, ERROR_NOT_RUNNABLE, "cannot be read to its end");
        if (!memory_host_write(memory, segment->p_paddr + done, chunk, size))
            return memory_check(memory, error);
    }
    if (segment->p_flags & PF_X) {
        struct guest_code code = {segment->p_vaddr,
                                  segment->p_vaddr + segment->p_memsz,
                                  0,
                                  program->place.host_path,
                                  true,
                                  segment->p_offset};
        PLATFORM_TELL(machine->platform, code_mapped, &code);
    }
    return true;
}

struct bare_metal *bare_metal_create(struct descriptors *descriptors, const struct elf_image *image,
                                     const struct guest_options *options, struct error *error) {
    struct platform *platform = descriptors->system->platform;
    struct bare_metal *machine = g_new(struct bare_metal, 1);
    *machine = (struct bare_metal){
        .platform = platform,
        .descriptors = descriptors,
        .mode = MODE_MACHINE,
        .tohost = is_ram(image->tohost, sizeof(uint64_t)) ? image->tohost : 0,
        .fromhost = is_ram(image->fromhost, sizeof(uint64_t)) ? image->fromhost : 0,
        .command_line = g_strjoinv(" ", (char **)options->arguments + 1),
    };
    platform->thread = THREAD;
    platform->pc = image->header.e_entry;
    for (guint i = 0; i < image->segments->len; i++) {
        if (load_segment(machine, elf_image_segment(image, i), error)) continue;
        bare_metal_destroy(machine);
        return NULL;
    }
    PLATFORM_TELL(platform, thread_started, THREAD, descriptors->system->program_name);
    return machine;
}

void bare_metal_destroy(struct bare_metal *machine) {
    g_free(machine->command_line);
    g_free(machine);
}

struct guest_turn bare_metal_resume(const struct bare_metal *machine) {
    return (struct guest_turn){GUEST_RUN, THREAD, machine->platform->pc, machine->mode};
}

static struct guest_trap last_trap(const struct platform *platform) {
    return (struct guest_trap){
        .cause = platform_csr(platform, 0, CSR_MCAUSE),
        .value = platform_csr(platform, 0, CSR_MTVAL),
        .pc = platform_csr(platform, 0, CSR_MEPC),
    };
}

static void crash(struct platform *platform, const struct guest_trap *trap, uint64_t handler) {
    struct fault fault = fault_describe(trap, "where there is no memory");
    g_autofree char *detail =
        g_strdup_printf("%s; mtvec is 0x%" PRIx64 ", so nothing handles it", fault.detail, handler);
    platform->pc = trap->pc;
    platform_kill(platform, fault.signal, detail);
}

/* Does what the core would have done, had the trap not come to the host. */
static void enter_handler(struct bare_metal *machine, const struct guest_trap *trap,
                          uint64_t handler) {
    struct platform *platform = machine->platform;
    uint64_t status = platform_csr(platform, 0, CSR_MSTATUS);
    uint64_t saved = (status & MSTATUS_MIE ? MSTATUS_MPIE : 0) | (uint64_t)trap->mode << MPP_SHIFT;
    status &= ~(uint64_t)(MSTATUS_MIE | MSTATUS_MPIE | MSTATUS_MPP);
    platform_set_csr(platform, 0, CSR_MSTATUS, status | saved);
    platform_set_csr(platform, 0, CSR_MEPC, trap->pc);
    platform_set_csr(platform, 0, CSR_MCAUSE, trap->cause);
    platform_set_csr(platform, 0, CSR_MTVAL, trap->value);
    platform->pc = handler;
    machine->mode = MODE_MACHINE;
}

void bare_metal_trap(struct bare_metal *machine, const struct guest_trap *trap) {
    struct platform *platform = machine->platform;
    platform->pc = trap->pc;
    machine->mode = trap->mode;
    tohost_serve(machine);
    if (trap->cause == CAUSE_BREAKPOINT && semihosting_serve(machine)) return;

    uint64_t handler = platform_csr(platform, 0, CSR_MTVEC) & ~(uint64_t)MTVEC_MODE;
    if (memory_is_ram(handler)) {
        enter_handler(machine, trap, handler);
        return;
    }
    /* A failed fetch at mtvec is only the echo of the trap that mcause describes. */
    struct guest_trap first = last_trap(platform);
    crash(platform, trap->pc == handler && first.cause != 0 ? &first : trap, handler);
}

static bool spins_forever(const struct bare_metal *machine) {
    enum { JUMP_TO_SELF = 0x0000006f, COMPRESSED_JUMP_TO_SELF = 0xa001 };
    const struct platform *platform = machine->platform;
    bool in_machine_mode = machine->mode == MODE_MACHINE;
    if (!in_machine_mode && platform_csr(platform, 0, CSR_SATP) != 0) return false;
    uint32_t bits = 0;
    memory_host_read(platform->memory, platform->pc, &bits, sizeof bits);
    if (bits != JUMP_TO_SELF && (uint16_t)bits != COMPRESSED_JUMP_TO_SELF) return false;
    return platform_csr(platform, 0, CSR_MIE) == 0 ||
           (in_machine_mode && !(platform_csr(platform, 0, CSR_MSTATUS) & MSTATUS_MIE));
}

void bare_metal_pause(struct bare_metal *machine, uint64_t pc, uint8_t mode) {
    machine->platform->pc = pc;
    machine->mode = mode;
    tohost_serve(machine);
    if (!machine->platform->ended && spins_forever(machine)) bare_metal_exit(machine, 0);
}

/* A program's own handler can only say that an instruction was illegal, not why. */
static void explain_last_trap(struct platform *platform) {
    struct guest_trap trap = last_trap(platform);
    char text[160];
    if (trap.cause == CAUSE_ILLEGAL_INSTRUCTION &&
        extension_explain((uint32_t)trap.value, text, sizeof text))
        platform_notice(platform, "the last trap was at 0x%" PRIx64 ": %s", trap.pc, text);
}

void bare_metal_exit(struct bare_metal *machine, uint64_t code) {
    explain_last_trap(machine->platform);
    /* A failure must not wrap round to success. */
    platform_exit(machine->platform, code != 0 && (uint8_t)code == 0 ? 1 : (uint8_t)code);
}

int64_t bare_metal_read(struct bare_metal *machine, uint64_t descriptor, uint64_t address,
                        uint64_t size) {
    struct file *file = descriptors_get(machine->descriptors, descriptor);
    if (!file) return -EBADF;
    if (size > 0 && !is_ram(address, size)) return -EFAULT;
    g_autofree uint8_t *chunk = g_malloc(CHUNK_BYTES);
    uint64_t done = 0;
    while (done < size) {
        size_t wanted = MIN(CHUNK_BYTES, size - done);
        int64_t count = file_read(file, chunk, wanted, FILE_POSITION);
        if (count < 0) return done > 0 ? (int64_t)done : count;
        if (!memory_host_write(machine->platform->memory, address + done, chunk, (size_t)count)) {
            platform_out_of_memory(machine->platform);
            return -ENOMEM;
        }
        done += (uint64_t)count;
        if ((size_t)count < wanted) break;
    }
    return (int64_t)done;
}

int64_t bare_metal_write(struct bare_metal *machine, uint64_t descriptor, uint64_t address,
                         uint64_t size) {
    struct file *file = descriptors_get(machine->descriptors, descriptor);
    if (!file) return -EBADF;
    if (size > 0 && !is_ram(address, size)) return -EFAULT;
    g_autofree uint8_t *chunk = g_malloc(CHUNK_BYTES);
    uint64_t done = 0;
    while (done < size) {
        size_t wanted = MIN(CHUNK_BYTES, size - done);
        memory_host_read(machine->platform->memory, address + done, chunk, wanted);
        int64_t count = file_write(file, chunk, wanted, FILE_POSITION);
        if (count == -EPIPE) platform_kill(machine->platform, SIGPIPE, "");
        if (count < 0) return done > 0 ? (int64_t)done : count;
        done += (uint64_t)count;
        if ((size_t)count < wanted) break;
    }
    return (int64_t)done;
}
