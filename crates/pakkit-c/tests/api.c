/* Every function of the API, with good and bad arguments. Takes the golden example.pkit. */

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include <pakkit.h>

#define FAILS(failed, code) assert((failed) && pakkit_last_error_code() == PAKKIT_ERROR_##code)

static bool keep_first(void *context, const char *name, bool is_folder) {
    strcat(strcat((char *)context, name), is_folder ? "/" : "");
    return false;
}

static void reading(const PakkitMounts *assets) {
    char text[64] = "";
    PakkitFile *file = pakkit_open(assets, "hi.txt");
    assert(pakkit_size(file) == 5 && pakkit_seek(file, 1));
    assert(pakkit_read(file, text, sizeof text) == 4 && !strcmp(text, "ello"));
    assert(pakkit_tell(file) == 5 && pakkit_read(file, text, 1) == 0);
    FAILS(!pakkit_seek(file, 6), INVALID);
    assert(pakkit_seek(file, 0) && pakkit_read(file, NULL, 0) == 0);
    FAILS(pakkit_read(file, NULL, 1) == -1, INVALID);
    pakkit_close(file);

    assert(pakkit_exists(assets, "maps/1") && !pakkit_exists(assets, "maps"));
    FAILS(!pakkit_open(assets, "../hi.txt"), INVALID);
    FAILS(!pakkit_open(assets, "gone.txt"), NOT_FOUND);
    assert(strstr(pakkit_last_error(), "gone.txt"));

    text[0] = 0;
    assert(pakkit_enumerate(assets, "", keep_first, text) && !strcmp(text, "hi.txt"));
}

static void memory(const char *path) {
    char pack[1024], text[64];
    FILE *disk = fopen(path, "rb");
    size_t size = fread(pack, 1, sizeof pack, disk);
    fclose(disk);

    PakkitMounts *assets = pakkit_new();
    FAILS(!pakkit_mount_memory(assets, pack, 60, "short", NULL), DAMAGED);
    FAILS(!pakkit_mount_memory(assets, "no pack", 7, "text", NULL), UNSUPPORTED);
    pack[0xc0] ^= 1; /* The first byte of hi.txt. */
    assert(pakkit_mount_memory(assets, pack, size, "built-in", "mod"));
    FAILS(!pakkit_open(assets, "mod/hi.txt"), DAMAGED);
    assert(pakkit_origin(assets, "mod/maps/1", text, 6) == 8 && !strcmp(text, "built"));
    assert(pakkit_origin(assets, "mod/maps/1", NULL, 0) == 8);

    PakkitFile *outlives = pakkit_open(assets, "mod/maps/1");
    pakkit_free(assets);
    assert(pakkit_read(outlives, text, sizeof text) == 40 && text[39] == '#');
    pakkit_close(outlives);
}

static void nulls(PakkitMounts *assets) {
    FAILS(!pakkit_mount(NULL, "x", NULL) && !pakkit_mount(assets, NULL, NULL), INVALID);
    FAILS(!pakkit_mount_mapped(assets, NULL, NULL) && !pakkit_unmount(assets, NULL), INVALID);
    FAILS(!pakkit_mount_memory(assets, NULL, 1, "x", NULL), INVALID);
    FAILS(!pakkit_open(NULL, "x") && !pakkit_open(assets, NULL), INVALID);
    FAILS(!pakkit_exists(NULL, "x") && !pakkit_enumerate(assets, "", NULL, NULL), INVALID);
    FAILS(pakkit_size(NULL) == -1 && pakkit_tell(NULL) == -1 && !pakkit_seek(NULL, 0), INVALID);
    FAILS(pakkit_read(NULL, NULL, 0) == -1 && pakkit_origin(NULL, "x", NULL, 0) == -1, INVALID);
    pakkit_close(NULL);
    pakkit_free(NULL);
}

/* Runs without an argument, once the same pack is embedded. */
static int shipped(void) {
    PakkitMounts *assets = pakkit_new();
    assert(pakkit_mount_program(assets, NULL));
    reading(assets);
    pakkit_free(assets);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 1)
        return shipped();
    assert(argc == 2 && strchr(pakkit_version(), '.'));
    assert(pakkit_last_error_code() == PAKKIT_OK && !*pakkit_last_error());
    PakkitMounts *assets = pakkit_new();
    FAILS(!pakkit_mount(assets, "missing.pkit", NULL), NOT_FOUND);
    FAILS(!pakkit_mount_program(assets, NULL), NOT_FOUND);
    FAILS(!pakkit_mount_program(NULL, NULL), INVALID);
    assert(pakkit_mount(assets, argv[1], NULL));
    reading(assets);
    assert(pakkit_unmount(assets, argv[1]) && !pakkit_exists(assets, "hi.txt"));
    FAILS(!pakkit_unmount(assets, argv[1]), NOT_FOUND);
    assert(pakkit_mount_mapped(assets, argv[1], "/"));
    reading(assets);
    nulls(assets);
    pakkit_free(assets);
    memory(argv[1]);
    return 0;
}
