#ifndef TEASIM_TESTS_ATTRIBUTE_MADE_UP_PROGRAM_H
#define TEASIM_TESTS_ATTRIBUTE_MADE_UP_PROGRAM_H

/* Writes the ELF file that trace_script.h describes, all nops. Returns its path, for g_free(). */
char *made_up_program_write(void);

#endif
