#include <chafa.h>
#include <gif_lib.h>
#include <png.h>
#include <turbojpeg.h>
#include <webp/demux.h>
#include <webp/encode.h>

// Swift imports neither function-like macros nor those made of several others.

static const png_uint_32 agg_png_rgba = PNG_FORMAT_RGBA;
static const png_uint_32 agg_png_bgra = PNG_FORMAT_BGRA;

static inline size_t agg_png_size_limit(png_image image) { return PNG_IMAGE_PNG_SIZE_MAX(image); }
