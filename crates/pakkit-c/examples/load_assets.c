/* Mounts packs and folders, each over the ones before it, and shows what a game would load.
 *
 *   cc load_assets.c $(pkg-config --cflags --libs pakkit) -o load_assets
 *   ./load_assets base.pkit patch.pkit loose
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pakkit.h>

typedef struct {
    const PakkitMounts *assets;
    const char *prefix; /* Empty for the root, and otherwise a path that ends in a slash. */
    bool failed;
} Walk;

static bool show_folder(const PakkitMounts *assets, const char *prefix);

static bool show_file(const PakkitMounts *assets, const char *path) {
    char origin[256], text[41];
    PakkitFile *file = pakkit_open(assets, path);
    if (!file) return false;
    int64_t size = pakkit_size(file);
    int64_t count = pakkit_read(file, text, sizeof text - 1);
    pakkit_close(file);
    if (count < 0 || pakkit_origin(assets, path, origin, sizeof origin) < 0) return false;

    int shown = 0;
    while (shown < count && text[shown] >= ' ' && text[shown] <= '~') shown++;
    printf("%s, %lld bytes from %s: %.*s\n", path, (long long)size, origin, shown, text);
    return true;
}

static bool visit(void *context, const char *name, bool is_folder) {
    Walk *walk = (Walk *)context;
    size_t room = strlen(walk->prefix) + strlen(name) + 2;
    char *path = (char *)malloc(room);
    if (!path) abort();
    snprintf(path, room, "%s%s%s", walk->prefix, name, is_folder ? "/" : "");
    walk->failed = !(is_folder ? show_folder : show_file)(walk->assets, path);
    free(path);
    return !walk->failed;
}

static bool show_folder(const PakkitMounts *assets, const char *prefix) {
    Walk walk = {assets, prefix, false};
    return pakkit_enumerate(assets, prefix, visit, &walk) && !walk.failed;
}

int main(int argc, char **argv) {
    PakkitMounts *assets = pakkit_new();
    bool ok = true;
    for (int i = 1; ok && i < argc; i++) ok = pakkit_mount(assets, argv[i], NULL);
    ok = ok && show_folder(assets, "");
    if (!ok) fprintf(stderr, "%s\n", pakkit_last_error());
    pakkit_free(assets);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
