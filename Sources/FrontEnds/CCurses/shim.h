#define NCURSES_WIDECHAR 1
#include <curses.h>

// Swift imports neither function-like macros nor, under strict concurrency, mutable globals.

int wcwidth(wchar_t character);

static inline WINDOW *agg_window(void) { return stdscr; }
static inline int agg_colors(void) { return COLORS; }

static inline void agg_set_style(short pair, bool bold, bool italic, bool reverse, bool dim) {
    attr_set((bold ? A_BOLD : 0) | (italic ? A_ITALIC : 0) | (reverse ? A_REVERSE : 0) | (dim ? A_DIM : 0), pair, NULL);
}

static const mmask_t agg_click = BUTTON1_PRESSED;
static const mmask_t agg_wheel_up = BUTTON4_PRESSED;
static const mmask_t agg_wheel_down = BUTTON5_PRESSED;
