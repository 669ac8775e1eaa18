/* Times PhysicsFS and pakkit's C API in one process, on the names in the file `argv[1]`.
 *
 * Each line of input is a request, and each line of output the seconds that it took:
 *   physfs PACK, pakkit PACK, mapped PACK   mount it, in place of that reader's last pack
 *   physfs, pakkit, mapped                  open, read and close one file, as a mean over all names
 */

#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <pakkit.h>
#include <physfs.h>

enum { SIZE = 256, MOST_NAMES = 100000, LONGEST_NAME = 32 };

static char names[MOST_NAMES][LONGEST_NAME];
static int name_count;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static double mount_physfs(const char *pack) {
    if (PHYSFS_isInit()) PHYSFS_deinit();
    require(PHYSFS_init(NULL), "start PhysicsFS");
    double start = now();
    require(PHYSFS_mount(pack, NULL, 0), "mount in PhysicsFS");
    return now() - start;
}

static double mount_pakkit(PakkitMounts **mounts, const char *pack, bool mapped) {
    pakkit_free(*mounts);
    *mounts = pakkit_new();
    double start = now();
    require((mapped ? pakkit_mount_mapped : pakkit_mount)(*mounts, pack, NULL), "mount in pakkit");
    return now() - start;
}

static bool read_physfs(const char *name, char *buffer) {
    PHYSFS_File *file = PHYSFS_openRead(name);
    return file && PHYSFS_readBytes(file, buffer, SIZE) == SIZE && PHYSFS_close(file);
}

static bool read_pakkit(const PakkitMounts *mounts, const char *name, char *buffer) {
    PakkitFile *file = pakkit_open(mounts, name);
    bool is_whole = pakkit_read(file, buffer, SIZE) == SIZE;
    pakkit_close(file);
    return is_whole;
}

/* Reads through PhysicsFS if `mounts` is NULL. Every file begins with its own name. */
static double read_all(const PakkitMounts *mounts) {
    char buffer[SIZE];
    double start = now();
    for (int i = 0; i < name_count; i++) {
        bool is_read = mounts ? read_pakkit(mounts, names[i], buffer) : read_physfs(names[i], buffer);
        require(is_read && !memcmp(buffer, names[i], strlen(names[i])), "read a file");
    }
    return (now() - start) / name_count;
}

int main(int argc, char **argv) {
    FILE *list = argc == 2 ? fopen(argv[1], "r") : NULL;
    require(list, "open the list of names");
    while (name_count < MOST_NAMES && fscanf(list, "%31s", names[name_count]) == 1) name_count++;

    PakkitMounts *ours[2] = {NULL, NULL};
    char line[256], reader[16], pack[128];
    while (fgets(line, sizeof line, stdin)) {
        bool is_mount = sscanf(line, "%15s %127s", reader, pack) == 2;
        bool mapped = !strcmp(reader, "mapped");
        if (!strcmp(reader, "physfs")) {
            printf("%.12f\n", is_mount ? mount_physfs(pack) : read_all(NULL));
        } else {
            printf("%.12f\n", is_mount ? mount_pakkit(&ours[mapped], pack, mapped) : read_all(ours[mapped]));
        }
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
