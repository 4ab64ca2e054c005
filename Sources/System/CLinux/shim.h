// What glibc offers but Swift's Glibc module leaves out.

#include <fcntl.h>
#include <linux/falloc.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/inotify.h>

int pipe2(int ends[2], int flags);
int renameat2(int old_folder, const char *old_name, int new_folder, const char *new_name, unsigned flags);
int fallocate(int file, int mode, off_t offset, off_t length);
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int from);

static const int agg_set_signal = __F_SETSIG;
static const unsigned agg_rename_no_replace = 1;
