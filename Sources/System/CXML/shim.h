#include <libxml/xmlversion.h>

// The system's ICU headers clash with Foundation's. Hiding them shortens xmlCharEncodingHandler,
// so Swift must never allocate or copy one.
#undef LIBXML_ICU_ENABLED

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>

// xmlFree is a mutable global, which Swift 6 will not touch.
static inline void agg_xml_free(void *memory) { xmlFree(memory); }

// The code point of an HTML 4 entity, or 0. libxml2 2.15 deprecates the table with no successor, but stored ids are
// hashed from titles that it decoded, and HTML5 gives `&lang;` and `&rang;` other values.
static inline unsigned agg_html4_entity(const char *name) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
    const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);
#pragma clang diagnostic pop
    return entity ? entity->value : 0;
}
