// For tests that run both in this process and on a server.
#include "check.h"

#ifdef CAROM_NET
/// The server that a test's two arguments name.
static inline carom_connect_def server_in(char **argv) {
    carom_connect_def def = carom_default_connect_def();
    def.address = argv[1];
    def.cert_sha256 = argv[2];
    def.timeout_ms = 60000;
    return def;
}
#endif

/// Makes a world here, or if the arguments name a server, in a private room there.
static inline carom_world *open_world(const carom_world_def *def, int argc, char **argv) {
    carom_world *world = NULL;
    if (argc < 3)
        OK(carom_world_new(def, &world));
#ifdef CAROM_NET
    if (argc == 3) {
        carom_connect_def server = server_in(argv);
        server.private_world = def;
        OK(carom_world_connect(&server, &world));
    }
#endif
    check_at(world != NULL, "this library can reach no server", argv[0], 0);
    return world;
}

/// The same for the world of `new_world`.
static inline carom_world *open_room(int argc, char **argv) {
    carom_world *model = new_world();
    carom_world_def def = carom_default_world_def();
    OK(carom_world_get_def(model, &def));
    carom_world *world = open_world(&def, argc, argv);
    carom_world_free(model);
    return world;
}
