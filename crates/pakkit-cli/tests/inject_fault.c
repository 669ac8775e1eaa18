/* Preloaded into pakkit by the fault tests. It counts the calls that change files, and at call
 * number FAULT_AT does what FAULT says: "fail" (no space), "kill" or
 * "interrupt". It makes the file FAULT_REACHED when it does. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static atomic_long calls;

static bool is_due(void) { return ++calls == atol(getenv("FAULT_AT")); }

/* Returns only if the call is to fail or to go ahead, and says whether it is to fail. */
static bool strike(void) {
    close(creat(getenv("FAULT_REACHED"), 0600));
    const char *fault = getenv("FAULT");
    if (strcmp(fault, "fail") == 0) {
        errno = ENOSPC;
        return true;
    }
    kill(getpid(), strcmp(fault, "kill") == 0 ? SIGKILL : SIGINT);
    usleep(100000);
    return false;
}

ssize_t pwrite64(int fd, const void *bytes, size_t len, off64_t offset) {
    if (is_due()) {
        /* A write can stop part of the way, though not within one sector. */
        if (len > 512 && REAL(pwrite64)(fd, bytes, len / 2, offset) < 0) return -1;
        if (strike()) return -1;
    }
    return REAL(pwrite64)(fd, bytes, len, offset);
}

int fsync(int fd) { return is_due() && strike() ? -1 : REAL(fsync)(fd); }

int fdatasync(int fd) { return is_due() && strike() ? -1 : REAL(fdatasync)(fd); }

int rename(const char *from, const char *to) {
    return is_due() && strike() ? -1 : REAL(rename)(from, to);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return is_due() && strike() ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}
