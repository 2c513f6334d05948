#include "sim/isa/extensions.h"

#include <stdio.h>

/* An instruction has (bits & mask) == match. The first row that fits counts. */
struct encoding {
    uint32_t mask, match;
    const char *name, *extension;
};

/* Masks, by the fields that they fix besides the opcode. */
#define OPCODE 0x0000007f
#define FUNCT3 0x0000707f
#define REGISTERS 0xfe00707f /* funct7 and funct3 */
#define SHIFT 0xfc00707f     /* funct6 and funct3 */
#define UNARY 0xfff0707f     /* funct7, rs2 and funct3 */
#define ROUNDED 0xfff0007f   /* funct7 and rs2 */
#define FORMAT 0x0600007f    /* a floating-point format */
#define WHOLE 0xffffffff

static const struct encoding encodings[] = {
    {0x8000707f, 0x00007057, "vsetvli", "V"},
    {0xc000707f, 0xc0007057, "vsetivli", "V"},
    {REGISTERS, 0x80007057, "vsetvl", "V"},
    {OPCODE, 0x00000057, "a vector operation", "V"},
    {OPCODE, 0x00000077, "a vector cryptography operation", "Zvk"},
    {FUNCT3, 0x00001007, "flh", "Zfh"},
    {FUNCT3, 0x00001027, "fsh", "Zfh"},
    {FUNCT3, 0x00004007, "flq", "Q"},
    {FUNCT3, 0x00004027, "fsq", "Q"},
    {FUNCT3, 0x00000007, "a vector load", "V"},
    {0x0000407f, 0x00004007, "a vector load", "V"},
    {FUNCT3, 0x00000027, "a vector store", "V"},
    {0x0000407f, 0x00004027, "a vector store", "V"},
    {0xffc0307f, 0x00802073, "a read of a vector CSR", "V"},
    {0xffc0307f, 0xc2002073, "a read of vl, vtype or vlenb", "V"},
    {0xffc0107f, 0x00801073, "a write of a vector CSR", "V"},

    {REGISTERS, 0x0800003b, "add.uw", "Zba"},
    {REGISTERS, 0x20002033, "sh1add", "Zba"},
    {REGISTERS, 0x20004033, "sh2add", "Zba"},
    {REGISTERS, 0x20006033, "sh3add", "Zba"},
    {REGISTERS, 0x2000203b, "sh1add.uw", "Zba"},
    {REGISTERS, 0x2000403b, "sh2add.uw", "Zba"},
    {REGISTERS, 0x2000603b, "sh3add.uw", "Zba"},
    {SHIFT, 0x0800101b, "slli.uw", "Zba"},

    {REGISTERS, 0x40007033, "andn", "Zbb"},
    {REGISTERS, 0x40006033, "orn", "Zbb"},
    {REGISTERS, 0x40004033, "xnor", "Zbb"},
    {UNARY, 0x60001013, "clz", "Zbb"},
    {UNARY, 0x6000101b, "clzw", "Zbb"},
    {UNARY, 0x60101013, "ctz", "Zbb"},
    {UNARY, 0x6010101b, "ctzw", "Zbb"},
    {UNARY, 0x60201013, "cpop", "Zbb"},
    {UNARY, 0x6020101b, "cpopw", "Zbb"},
    {UNARY, 0x60401013, "sext.b", "Zbb"},
    {UNARY, 0x60501013, "sext.h", "Zbb"},
    {UNARY, 0x0800403b, "zext.h", "Zbb"},
    {UNARY, 0x28705013, "orc.b", "Zbb"},
    {UNARY, 0x6b805013, "rev8", "Zbb"},
    {REGISTERS, 0x0a006033, "max", "Zbb"},
    {REGISTERS, 0x0a007033, "maxu", "Zbb"},
    {REGISTERS, 0x0a004033, "min", "Zbb"},
    {REGISTERS, 0x0a005033, "minu", "Zbb"},
    {REGISTERS, 0x60001033, "rol", "Zbb"},
    {REGISTERS, 0x6000103b, "rolw", "Zbb"},
    {REGISTERS, 0x60005033, "ror", "Zbb"},
    {REGISTERS, 0x6000503b, "rorw", "Zbb"},
    {SHIFT, 0x60005013, "rori", "Zbb"},
    {REGISTERS, 0x6000501b, "roriw", "Zbb"},

    {REGISTERS, 0x0a001033, "clmul", "Zbc"},
    {REGISTERS, 0x0a002033, "clmulr", "Zbc"},
    {REGISTERS, 0x0a003033, "clmulh", "Zbc"},

    {REGISTERS, 0x48001033, "bclr", "Zbs"},
    {REGISTERS, 0x48005033, "bext", "Zbs"},
    {REGISTERS, 0x68001033, "binv", "Zbs"},
    {REGISTERS, 0x28001033, "bset", "Zbs"},
    {SHIFT, 0x48001013, "bclri", "Zbs"},
    {SHIFT, 0x48005013, "bexti", "Zbs"},
    {SHIFT, 0x68001013, "binvi", "Zbs"},
    {SHIFT, 0x28001013, "bseti", "Zbs"},

    {REGISTERS, 0x08004033, "pack", "Zbkb"},
    {REGISTERS, 0x08007033, "packh", "Zbkb"},
    {REGISTERS, 0x0800403b, "packw", "Zbkb"},
    {UNARY, 0x68705013, "brev8", "Zbkb"},
    {REGISTERS, 0x28002033, "xperm4", "Zbkx"},
    {REGISTERS, 0x28004033, "xperm8", "Zbkx"},
    {REGISTERS, 0x3a000033, "aes64ds", "Zknd"},
    {REGISTERS, 0x3e000033, "aes64dsm", "Zknd"},
    {UNARY, 0x30001013, "aes64im", "Zknd"},
    {REGISTERS, 0x32000033, "aes64es", "Zkne"},
    {REGISTERS, 0x36000033, "aes64esm", "Zkne"},
    {0xff00707f, 0x31001013, "aes64ks1i", "Zkne"},
    {REGISTERS, 0x7e000033, "aes64ks2", "Zkne"},
    {UNARY, 0x10001013, "sha256sum0", "Zknh"},
    {UNARY, 0x10101013, "sha256sum1", "Zknh"},
    {UNARY, 0x10201013, "sha256sig0", "Zknh"},
    {UNARY, 0x10301013, "sha256sig1", "Zknh"},
    {UNARY, 0x10401013, "sha512sum0", "Zknh"},
    {UNARY, 0x10501013, "sha512sum1", "Zknh"},
    {UNARY, 0x10601013, "sha512sig0", "Zknh"},
    {UNARY, 0x10701013, "sha512sig1", "Zknh"},
    {UNARY, 0x10801013, "sm3p0", "Zksh"},
    {UNARY, 0x10901013, "sm3p1", "Zksh"},
    {0x3e00707f, 0x30000033, "sm4ed", "Zksed"},
    {0x3e00707f, 0x34000033, "sm4ks", "Zksed"},
    {0xfff0107f, 0x01501073, "an access to the seed CSR", "Zkr"},

    {REGISTERS, 0x0e005033, "czero.eqz", "Zicond"},
    {REGISTERS, 0x0e007033, "czero.nez", "Zicond"},
    {0xfff07fff, 0x0000200f, "cbo.inval", "Zicbom"},
    {0xfff07fff, 0x0010200f, "cbo.clean", "Zicbom"},
    {0xfff07fff, 0x0020200f, "cbo.flush", "Zicbom"},
    {0xfff07fff, 0x0040200f, "cbo.zero", "Zicboz"},
    {WHOLE, 0x00d00073, "wrs.nto", "Zawrs"},
    {WHOLE, 0x01d00073, "wrs.sto", "Zawrs"},
    {0xb3c0707f, 0x81c04073, "mop.r", "Zimop"},
    {0xb200707f, 0x82004073, "mop.rr", "Zimop"},
    {0xf800007f, 0x2800002f, "amocas", "Zacas"},
    {0x0000607f, 0x0000002f, "an atomic on a byte or halfword", "Zabha"},

    {0xf9f0707f, 0xf0100053, "fli", "Zfa"},
    {0xf800707f, 0x28002053, "fminm", "Zfa"},
    {0xf800707f, 0x28003053, "fmaxm", "Zfa"},
    {0xf9f0007f, 0x40400053, "fround", "Zfa"},
    {0xf9f0007f, 0x40500053, "froundnx", "Zfa"},
    {UNARY, 0xc2801053, "fcvtmod.w.d", "Zfa"},
    {0xf800707f, 0xa0004053, "fleq", "Zfa"},
    {0xf800707f, 0xa0005053, "fltq", "Zfa"},
    {ROUNDED, 0x40600053, "fcvt.s.bf16", "Zfbfmin"},
    {ROUNDED, 0x44800053, "fcvt.bf16.s", "Zfbfmin"},
    {ROUNDED, 0x40200053, "fcvt.s.h", "Zfh"},
    {ROUNDED, 0x42200053, "fcvt.d.h", "Zfh"},
    {FORMAT, 0x04000053, "a half-precision operation", "Zfh"},
    {0x06000073, 0x04000043, "a half-precision multiply-add", "Zfh"},
    {ROUNDED, 0x40300053, "fcvt.s.q", "Q"},
    {ROUNDED, 0x42300053, "fcvt.d.q", "Q"},
    {FORMAT, 0x06000053, "a quad-precision operation", "Q"},
    {0x06000073, 0x06000043, "a quad-precision multiply-add", "Q"},

    {0xfc03, 0x8000, "c.lbu", "Zcb"},
    {0xfc43, 0x8400, "c.lhu", "Zcb"},
    {0xfc43, 0x8440, "c.lh", "Zcb"},
    {0xfc03, 0x8800, "c.sb", "Zcb"},
    {0xfc43, 0x8c00, "c.sh", "Zcb"},
    {0xfc63, 0x9c41, "c.mul", "Zcb"},
    {0xfc7f, 0x9c61, "c.zext.b", "Zcb"},
    {0xfc7f, 0x9c65, "c.sext.b", "Zcb"},
    {0xfc7f, 0x9c69, "c.zext.h", "Zcb"},
    {0xfc7f, 0x9c6d, "c.sext.h", "Zcb"},
    {0xfc7f, 0x9c71, "c.zext.w", "Zcb"},
    {0xfc7f, 0x9c75, "c.not", "Zcb"},
    {0xf8ff, 0x6081, "c.mop", "Zcmop"},

    {0x0000005f, 0x0000000b, "a custom instruction", "vendor's"},
    {0x0000005f, 0x0000005b, "a custom instruction", "vendor's"},
};

bool extension_explain(uint32_t bits, char *text, size_t size) {
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        const struct encoding *encoding = &encodings[i];
        if ((bits & encoding->mask) != encoding->match) continue;
        snprintf(text, size,
                 "%s needs the %s extension, which this core lacks; rebuild with -march=rv64gc",
                 encoding->name, encoding->extension);
        return true;
    }
    return false;
}
