/* A line for each chain of calls and signature: "main;walk;[ST-L1] 81000". */
#include "tea/analysis/call_tree.h"
#include "tea/export/costs.h"
#include "tea/export/export.h"
#include "tea/format/text.h"

#include <inttypes.h>

static void append_frames(GString *line, const struct call_node *node) {
    if (node->parent->parent) {
        append_frames(line, node->parent);
        g_string_append_c(line, ';');
    }
    g_autofree char *name = text_printable(node->name);
    g_string_append(line, g_strdelimit(name, ";", ':'));
    /* flamegraph.pl would take a last word that is a number for a second count. */
    const char *last_word = strrchr(name, ' ');
    if (last_word && !last_word[1 + strspn(last_word + 1, "0123456789.")])
        g_string_append_c(line, '_');
}

void export_folded(FILE *out, const struct scope *scope, const struct profile_sampler *sampler) {
    g_autoptr(GPtrArray) nodes = call_tree_of(scope, sampler);
    g_autoptr(GString) frames = g_string_new(NULL);
    struct rounding rounding = {0};
    for (unsigned i = 1; i < nodes->len; i++) {
        const struct call_node *node = nodes->pdata[i];
        if (node->self.count == 0) continue;
        append_frames(g_string_truncate(frames, 0), node);
        for (unsigned j = 0; j < node->self.count; j++) {
            struct stack_part part = node->self.parts[j];
            uint64_t cycles = rounding_take(&rounding, part.cycles);
            if (cycles == 0) continue;
            char name[SIGNATURE_NAME_SIZE];
            fputs(frames->str, out);
            if (part.signature) fprintf(out, ";[%s]", signature_name(part.signature, name));
            fprintf(out, " %" PRIu64 "\n", cycles);
        }
    }
}
