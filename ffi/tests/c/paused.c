// A backend that joins a stepped room of one tick a second, which the test then sets running, and pauses again.
#include "rooms.h"

enum { STEPS = 10 };

/// Has the test change the room, and waits until it has.
static void hand_over(void) {
    puts("your turn");
    fflush(stdout);
    CHECK(getchar() == '\n');
}

/// How many ticks pass in some steps.
static uint64_t ticks_in_steps(carom_world *world) {
    uint64_t hash;
    // The answer to this comes after all that the room has sent so far.
    OK(carom_world_hash(world, &hash));
    const uint64_t first = step(world)->tick;
    for (int i = 1; i < STEPS; i++)
        step(world);
    return step(world)->tick - first;
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    carom_world *world;
    carom_connect_def def = server_in(argv);
    def.role = CAROM_ROLE_BACKEND;
    OK(carom_world_connect(&def, &world));

    CHECK(ticks_in_steps(world) == STEPS);
    hand_over();
    // A step that waited would see a tick every time.
    CHECK(ticks_in_steps(world) < STEPS);
    hand_over();
    CHECK(ticks_in_steps(world) == STEPS);
    carom_world_free(world);
    return 0;
}
