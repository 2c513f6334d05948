#include "tea/page/page.h"

#include "tea/format/text.h"
#include "tea/page/data.h"
#include "tea/views/fold.h"

#include <glib.h>

/* From assets/. */
extern const char PAGE_BODY[], PAGE_STYLE[], PAGE_SCRIPT[];

/* For a policy that lets the page's own script run, and no other. */
static char *script_hash(void) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)PAGE_SCRIPT, -1);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

void page_write(FILE *out, const struct scope *scope, const struct profile_sampler *tea) {
    g_autofree char *hash = script_hash();
    g_autofree char *program = text_markup(scope->profile->run.program);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>%s - teasim</title>\n"
            "<style>\n%s</style>\n</head>\n<body>\n%s",
            hash, program, PAGE_STYLE, PAGE_BODY);
    fputs("<template id=\"folded\">\n", out);
    fold_write_page(out, scope);
    fputs("</template>\n", out);
    page_write_data(out, scope, tea);
    fprintf(out, "<script>%s</script>\n</body>\n</html>\n", PAGE_SCRIPT);
}
