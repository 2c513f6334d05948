/* A bare-metal guest for the platform, with no library: greets through the UART. */

#define UART ((volatile unsigned char *)0x03000000)

enum { TRANSMIT = 0, LINE_STATUS = 5, HAS_ROOM = 0x20 };

static void put(char character) {
    while (!(UART[LINE_STATUS] & HAS_ROOM)) continue;
    UART[TRANSMIT] = character;
}

void greet(void) {
    for (const char *text = "hello from the UART\n"; *text; text++) put(*text);
}

/* A jump to itself ends the run. */
__asm__(".pushsection .text\n"
        ".globl _start\n"
        "_start: li sp, 0x80100000\n"
        "call greet\n"
        "li a0, 0\n"
        "j .\n"
        ".popsection");
