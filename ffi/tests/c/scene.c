// Plays the scene of tests/sdk/scene.rs, here or on a server, and prints the world's hash and a digest of every record.
#include "rooms.h"

#include <inttypes.h>

enum { BODIES = 60, STEPS = 90 };

static uint64_t digest = 0xcbf29ce484222325u;

static void mix(const void *records, size_t size) {
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const uint8_t *)records)[i]) * 0x100000001b3u;
}

static carom_body_def actor(int i) {
    const uint32_t responses[] = {CAROM_RESPONSE_WALK, CAROM_RESPONSE_SLIDE, CAROM_RESPONSE_BALL, CAROM_RESPONSE_PASS};
    const carom_shape shapes[] = {carom_box(12, 14), carom_capsule(carom_v(0, -3), carom_v(0, 3), 4), carom_circle(5),
                                  carom_point()};
    carom_body_def def =
        body_def(shapes[i % 4], (float)(170 + 15 * i), 410, i == 0 ? CAROM_RESPONSE_SOLID : responses[i % 4]);
    def.user = (uint64_t)i;
    def.bounce = 0.5f;
    return def;
}

int main(int argc, char **argv) {
    carom_level *level;
    OK(carom_level_load("builtin:caverns", NULL, &level));
    carom_world_def def = carom_default_world_def();
    def.level = level;
    def.gravity = carom_v(0, 900);
    carom_world *world = open_world(&def, argc, argv);

    carom_body bodies[BODIES];
    carom_move moves[BODIES];
    for (int i = 0; i < BODIES; i++)
        bodies[i] = add(world, actor(i));
    for (int tick = 0; tick < STEPS; tick++) {
        for (int i = 0; i < BODIES; i++)
            moves[i] = carom_by((float)((i * 7 + tick / 9) % 11 - 5), (float)((i + tick / 5) % 9 - 2));
        OK(carom_world_move_many(world, bodies, moves, BODIES));
        OK(carom_world_set_tile(world, (carom_cell){10 + tick % 50, 29}, (uint8_t)(tick % 4)));
        OK(carom_world_remove(world, bodies[tick % BODIES]));
        bodies[tick % BODIES] = add(world, actor(tick % BODIES));

        const carom_events *events = step(world);
        mix(events->entered, events->entered_count * sizeof *events->entered);
        mix(events->stayed, events->stayed_count * sizeof *events->stayed);
        mix(events->exited, events->exited_count * sizeof *events->exited);
        mix(events->hits, events->hit_count * sizeof *events->hits);
        mix(events->moved, events->moved_count * sizeof *events->moved);
    }
    printf("%016" PRIx64 " %016" PRIx64 "\n", hash_of(world), digest);
    carom_world_free(world);
    carom_level_free(level);
    return 0;
}
