// The kernel's calls for confining a process, which glibc does not wrap or Swift cannot make.

#pragma once

#include <elf.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/// The version of Landlock's interface, or 0 if the kernel has none.
int agg_landlock_version(void);

/// Returns the descriptor of a ruleset that denies all of these rights, or -1.
int agg_landlock_create(uint64_t files, uint64_t network, uint64_t scopes);

/// Allows `rights` on a file, or on a folder and all beneath it. Returns 0, or -1 and sets `errno`.
int agg_landlock_allow(int ruleset, const char *path, uint64_t rights);

/// The stage of a start that failed.
enum agg_stage { agg_stage_confine, agg_stage_filter, agg_stage_run };

struct agg_launch {
    /// The first is the program's path.
    char *const *arguments;
    char *const *environment;
    const char *folder;
    /// What becomes the program's stdin, stdout and stderr.
    int streams[3];
    /// A Landlock ruleset, or -1.
    int ruleset;
    struct sock_fprog filter;
    /// The most memory that it may map, in bytes, or 0 for no limit of its own.
    uint64_t memory_limit;
    /// Whether the filter passes some calls to a supervisor.
    bool is_supervised;

    /// Set by `agg_spawn`: where the supervisor receives those calls, or -1.
    int listener;
    /// Set by `agg_spawn` if it fails.
    int error;
    enum agg_stage stage;
};

/// Starts a confined program in a session of its own. Returns its process id, or -1.
pid_t agg_spawn(struct agg_launch *launch);

/// Waits for a call that the filter has passed on. Returns false once no process is left to make one.
bool agg_receive_call(int listener, struct seccomp_notif *call);

/// Lets the kernel carry out the call, as far as Landlock allows it.
void agg_continue_call(int listener, uint64_t id);

void agg_refuse_call(int listener, uint64_t id, int error);

/// Answers a call of `open` with a copy of `file`.
void agg_answer_call_with_file(int listener, uint64_t id, int file);

/// Copies memory from another process. Returns how many bytes it copied, or -1.
ssize_t agg_read_memory(pid_t process, uint64_t address, void *buffer, size_t size);
