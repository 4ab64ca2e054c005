// `posix_spawn` cannot confine its child, so this does what it does, with that step added.
//
// Until `execve` the child runs in our memory while our other threads go on. So it only makes system calls.

#define _GNU_SOURCE
#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/// What language runtimes read about their own process. Only the child can name these.
static const char *const own_files[] = {
    "/proc/self/auxv", "/proc/self/cmdline", "/proc/self/environ", "/proc/self/maps",
    "/proc/self/stat", "/proc/self/statm",   "/proc/self/status",
};

/// Drops all capabilities, which would get past some of Landlock's checks, and bars `execve` from granting any.
static bool drop_privileges(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none) == 0;
}

static bool enforce_ruleset(int ruleset) {
    if (ruleset < 0) return true;
    for (size_t index = 0; index < sizeof own_files / sizeof *own_files; index++) {
        // A file that cannot be allowed stays denied.
        agg_landlock_allow(ruleset, own_files[index], LANDLOCK_ACCESS_FS_READ_FILE);
    }
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

static bool limit_memory(uint64_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0) return false;
    if (bytes == 0 || limit.rlim_cur <= bytes) return true;
    limit.rlim_cur = limit.rlim_max = bytes;
    return setrlimit(RLIMIT_AS, &limit) == 0;
}

static bool load_filter(struct agg_launch *launch) {
    unsigned long flags = launch->is_supervised ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0;
    long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &launch->filter);
    if (launch->is_supervised) launch->listener = (int)result;
    return result >= 0;
}

/// Keeps only the three streams. The descriptor table is shared until now, so that the parent gets the listener.
static bool keep_only_streams(const int streams[3]) {
    if (unshare(CLONE_FILES) != 0) return false;
    for (int target = 0; target < 3; target++) {
        if (dup2(streams[target], target) < 0 || fcntl(target, F_SETFD, 0) != 0) return false;
    }
    closefrom(STDERR_FILENO + 1);
    return true;
}

static void reset_signals(void) {
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    for (int number = 1; number < NSIG; number++) sigaction(number, &by_default, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/// Returns only if it fails.
static void confine_and_run(struct agg_launch *launch) {
    launch->stage = agg_stage_confine;
    if (setsid() < 0 || chdir(launch->folder) != 0 || !drop_privileges() || !enforce_ruleset(launch->ruleset)) return;
    if (!limit_memory(launch->memory_limit)) return;
    launch->stage = agg_stage_filter;
    if (!load_filter(launch)) return;
    launch->stage = agg_stage_run;
    if (!keep_only_streams(launch->streams)) return;
    reset_signals();
    execve(launch->arguments[0], launch->arguments, launch->environment);
}

static int run_child(void *argument) {
    struct agg_launch *launch = argument;
    confine_and_run(launch);
    launch->error = errno;
    return 127;
}

pid_t agg_spawn(struct agg_launch *launch) {
    _Alignas(16) char stack[32 * 1024];
    launch->listener = -1;
    launch->error = 0;

    // Block all signals, since our handlers must not run in the child.
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    pid_t child = clone(run_child, stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, launch);
    if (child < 0) {
        launch->stage = agg_stage_run;
        launch->error = errno;
    } else if (launch->error != 0) {
        waitpid(child, NULL, 0);
        if (launch->listener >= 0) close(launch->listener);
        child = -1;
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return child;
}
