// What the C tests share. A test is a program that exits with 0.
#include <carom.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, carom_last_error());
        exit(EXIT_FAILURE);
    }
}

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)
#define OK(call) check_at((call) == CAROM_OK, #call, __FILE__, __LINE__)
/// The call must fail with this status, and with these words in its message.
#define FAILS(status, words, call)                                                                                     \
    check_at((call) == (status) && strstr(carom_last_error(), words) != NULL, #call, __FILE__, __LINE__)
#define NEAR(value, expected) CHECK(fabsf((value) - (float)(expected)) <= 0.06f)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/// A room 160 by 64 with a floor at y = 48, a wall at x = 144, a ledge in cell (1, 1) and a hazard in cell (5, 2).
static inline carom_level *new_room(void) {
    carom_level *level;
    carom_level_def def = carom_default_level_def();
    def.text = "..........\n.=.......#\n.....^...#\n##########";
    OK(carom_level_new(&def, &level));
    return level;
}

/// A world in that room, which remembers eight ticks.
static inline carom_world *new_world(void) {
    carom_world *world;
    carom_level *level = new_room();
    carom_world_def def = carom_default_world_def();
    def.level = level;
    def.history = 8;
    OK(carom_world_new(&def, &world));
    carom_level_free(level);
    return world;
}

static inline carom_body_def body_def(carom_shape shape, float x, float y, uint32_t response) {
    carom_body_def def = carom_default_body_def();
    def.shape = shape;
    def.pose.at = carom_v(x, y);
    def.response = response;
    return def;
}

static inline carom_body add(carom_world *world, carom_body_def def) {
    carom_body body;
    OK(carom_world_add(world, &def, &body));
    return body;
}

static inline carom_body add_box(carom_world *world, float x, float y) {
    return add(world, body_def(carom_box(8, 8), x, y, CAROM_RESPONSE_DEFAULT));
}

static inline carom_state state_of(const carom_world *world, carom_body body) {
    carom_state state;
    OK(carom_world_get(world, body, &state));
    return state;
}

static inline const carom_events *step(carom_world *world) {
    const carom_events *events;
    OK(carom_world_step(world, &events));
    return events;
}

static inline uint64_t hash_of(const carom_world *world) {
    uint64_t hash;
    OK(carom_world_hash(world, &hash));
    return hash;
}

static inline carom_buffer *new_buffer(void) {
    carom_buffer *buffer;
    OK(carom_buffer_new(&buffer));
    return buffer;
}
