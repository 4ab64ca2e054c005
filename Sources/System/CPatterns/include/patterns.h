// RE2, which is C++, for Swift.
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct agg_pattern agg_pattern;

/// Compiles a POSIX extended expression in UTF-8 that ignores case. The result must be freed even if it has a problem.
agg_pattern *_Nonnull agg_pattern_compile(const char *_Nonnull text, size_t length);

/// Why the expression cannot be used, or null. The text lives as long as the pattern.
const char *_Nullable agg_pattern_problem(const agg_pattern *_Nonnull pattern);

/// Whether the pattern matches anywhere in the text.
bool agg_pattern_matches(const agg_pattern *_Nonnull pattern, const char *_Nonnull text, size_t length);

void agg_pattern_free(agg_pattern *_Nonnull pattern);

#ifdef __cplusplus
}
#endif
