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
