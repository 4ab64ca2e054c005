#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

// libarchive converts names to the thread's character set, and in the C locale loses every name beyond ASCII.

/// Makes UTF-8 this thread's character set, and returns what `agg_end_utf8` needs to undo that.
static inline void *agg_begin_utf8(void) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return utf8 ? uselocale(utf8) : NULL;
}

static inline void agg_end_utf8(void *earlier) {
    if (earlier) freelocale(uselocale((locale_t)earlier));
}

static inline int agg_is_regular_file(mode_t type) { return type == AE_IFREG; }
