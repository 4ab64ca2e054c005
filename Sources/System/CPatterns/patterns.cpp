#include "patterns.h"

#include <re2/re2.h>

struct agg_pattern : RE2 {
    using RE2::RE2;
};

// A match costs at most the length of the text times the size of the program.
static const int largest_program = 3000;

agg_pattern *agg_pattern_compile(const char *text, size_t length) {
    RE2::Options options;
    options.set_posix_syntax(true);
    options.set_case_sensitive(false);
    options.set_never_capture(true);
    options.set_log_errors(false);
    options.set_max_mem(2 << 20);
    // POSIX leaves \b, \d, \s and \w undefined, and people expect them.
    options.set_perl_classes(true);
    options.set_word_boundary(true);
    return new agg_pattern(re2::StringPiece(text, length), options);
}

const char *agg_pattern_problem(const agg_pattern *pattern) {
    if (!pattern->ok()) return pattern->error().c_str();
    return pattern->ProgramSize() > largest_program ? "pattern too large" : nullptr;
}

bool agg_pattern_matches(const agg_pattern *pattern, const char *text, size_t length) {
    return pattern->Match(re2::StringPiece(text, length), 0, length, RE2::UNANCHORED, nullptr, 0);
}

void agg_pattern_free(agg_pattern *pattern) { delete pattern; }
