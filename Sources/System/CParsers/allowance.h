#pragma once

#include "parsers.h"

// Calls `parse` with `input` and returns its result, or NULL if it had to be left.
const void *allowance_run(AggAllowance *allowance, const void *(*parse)(const void *input), const void *input);

// These act on the allowance that this thread is running under, and leave the parse once it is spent.
void *allowance_allocate(size_t size);
void allowance_check_time(void);
