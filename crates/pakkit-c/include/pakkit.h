/* pakkit: load game assets from packs and folders. Licence: MIT OR Apache-2.0.
 *
 * A function that fails returns false, NULL or -1, and pakkit_last_error() says why.
 * Every pointer must be valid or NULL. A NULL where a value is needed is such a failure.
 * Paths in the tree have / between folders, keep their letter case and may not hold "..".
 * Paths on disk are UTF-8 on Windows.
 *
 * Generated from the Rust source by: PAKKIT_BLESS=1 cargo test -p pakkit-c --test header
 */

#ifndef PAKKIT_H
#define PAKKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Nothing has failed on this thread.
 */
#define PAKKIT_OK 0

/**
 * There is no such file, pack or mount.
 */
#define PAKKIT_ERROR_NOT_FOUND 1

/**
 * A pack breaks its format's rules, is cut short or fails a checksum.
 */
#define PAKKIT_ERROR_DAMAGED 2

/**
 * The format, or something that the pack uses, is not one that this build reads.
 */
#define PAKKIT_ERROR_UNSUPPORTED 3

/**
 * An argument is wrong: a null pointer, a path with "..", a position past the end.
 */
#define PAKKIT_ERROR_INVALID 4

/**
 * The operating system refused, or a file changed while it was read.
 */
#define PAKKIT_ERROR_IO 5

/**
 * Something is too large to take on.
 */
#define PAKKIT_ERROR_LIMIT 6

/**
 * A bug in pakkit.
 */
#define PAKKIT_ERROR_INTERNAL 7

/**
 * A file that is open for reading. One thread may use it at a time.
 */
typedef struct PakkitFile PakkitFile;

/**
 * Packs and folders seen as one tree, in which a later mount overrides the earlier ones.
 * Any number of threads may use it at once through the functions that take it as const.
 */
typedef struct PakkitMounts PakkitMounts;

/**
 * Hears of one file or folder, whose name is valid during the call. Returns false to stop.
 * It may call pakkit's const functions, and must not throw or longjmp.
 */
typedef bool (*PakkitVisitor)(void *context, const char *name, bool is_folder);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Why the latest call that failed on this thread did so, or "" if none has. Never NULL.
 * The text is UTF-8, and stays valid until another call fails on this thread.
 */
const char *pakkit_last_error(void);

/**
 * The PAKKIT_ERROR_ code that goes with pakkit_last_error(). Later releases may add codes.
 */
int pakkit_last_error_code(void);

/**
 * The library's version, such as "0.1.0".
 */
const char *pakkit_version(void);

/**
 * Opens a file, to be closed with pakkit_close(). Returns NULL on failure.
 */
struct PakkitFile *pakkit_open(const struct PakkitMounts *mounts, const char *path);

/**
 * Reads `size` bytes, or fewer if the file ends first. Returns how many, or -1 on failure.
 */
int64_t pakkit_read(struct PakkitFile *file, void *buffer, size_t size);

/**
 * Moves to `position`, counted from the start. Returns false if that is past the end.
 */
bool pakkit_seek(struct PakkitFile *file, uint64_t position);

/**
 * The position of the next read, or -1 on failure.
 */
int64_t pakkit_tell(struct PakkitFile *file);

/**
 * The file's size in bytes once decoded, or -1 on failure.
 */
int64_t pakkit_size(const struct PakkitFile *file);

/**
 * Closes a file, or does nothing with NULL.
 */
void pakkit_close(struct PakkitFile *file);

/**
 * Makes an empty tree, to be freed with pakkit_free().
 */
struct PakkitMounts *pakkit_new(void);

/**
 * Frees a tree, or does nothing with NULL. Files that are open stay readable.
 */
void pakkit_free(struct PakkitMounts *mounts);

/**
 * Mounts the pack or folder at `disk_path` over all that is mounted already. Its files appear in
 * the folder `mount_point`, or in the root if that is NULL. Returns false on failure.
 */
bool pakkit_mount(struct PakkitMounts *mounts, const char *disk_path, const char *mount_point);

/**
 * Like pakkit_mount(), for a pack in one file, which is mapped into memory. Small reads are
 * several times faster, but the process may be killed if the file is changed in place meanwhile.
 */
bool pakkit_mount_mapped(struct PakkitMounts *mounts,
                         const char *disk_path,
                         const char *mount_point);

/**
 * Like pakkit_mount(), for a pack in memory. The bytes are not copied: they must stay as they are
 * until it is unmounted and its files are closed. `label` stands for it in messages.
 */
bool pakkit_mount_memory(struct PakkitMounts *mounts,
                         const void *data,
                         size_t size,
                         const char *label,
                         const char *mount_point);

/**
 * Like pakkit_mount(), for the pack that `pakkit embed` has put after the running program.
 * Fails with PAKKIT_ERROR_NOT_FOUND if there is none.
 */
bool pakkit_mount_program(struct PakkitMounts *mounts, const char *mount_point);

/**
 * Takes out what was mounted by this path or label. Returns false if nothing was.
 */
bool pakkit_unmount(struct PakkitMounts *mounts, const char *label);

/**
 * Whether there is a file at `path`. Folders do not count. This is also true if damage hides the
 * answer, so that opening the file reports the damage.
 */
bool pakkit_exists(const struct PakkitMounts *mounts, const char *path);

/**
 * Writes the path or label of the mount that a file comes from, as snprintf() would: at most
 * `capacity` bytes, the NUL included. Returns its full length, or -1 on failure.
 */
int pakkit_origin(const struct PakkitMounts *mounts,
                  const char *path,
                  char *buffer,
                  size_t capacity);

/**
 * Calls `visitor` for all that `folder` holds in all mounts together, sorted by name. "" is the
 * root, and a folder that is not there holds nothing. Returns false on failure.
 */
bool pakkit_enumerate(const struct PakkitMounts *mounts,
                      const char *folder,
                      PakkitVisitor visitor,
                      void *context);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PAKKIT_H */
