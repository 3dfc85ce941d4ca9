// Bad arguments get a status and a message, write no result, and change nothing.
#include "check.h"

#define NULL_IS_REFUSED(name, call) FAILS(CAROM_BAD_ARGUMENT, "`" name "` is null", call)

static carom_world *world;
static carom_buffer *buffer;
static carom_body body, stale, added = {7, 7};
static const carom_vec2 ZERO = {0, 0};

static void null_pointers(void) {
    const carom_body_def def = carom_default_body_def();
    const carom_placed point = carom_at(carom_point(), 0, 0), unprepared = carom_at(carom_prepared_shape(NULL), 0, 0);
    const carom_shape pointless = carom_polygon(NULL, 3);
    const carom_events *events;
    carom_cast_hits hits;
    carom_level *level;
    bool yes;
    NULL_IS_REFUSED("world", carom_world_step(NULL, &events));
    NULL_IS_REFUSED("events", carom_world_step(world, NULL));
    NULL_IS_REFUSED("world", carom_world_contains(NULL, body, &yes));
    NULL_IS_REFUSED("carom_body_def", carom_world_add(world, NULL, &added));
    NULL_IS_REFUSED("bodies", carom_world_add(world, &def, NULL));
    NULL_IS_REFUSED("positions", carom_world_place_many(world, &body, NULL, 1));
    NULL_IS_REFUSED("shape", carom_world_set_shape(world, body, NULL));
    NULL_IS_REFUSED("points", carom_world_set_shape(world, body, &pointless));
    NULL_IS_REFUSED("state", carom_world_get(world, body, NULL));
    NULL_IS_REFUSED("found", carom_world_ray(world, NULL, ZERO, ZERO, NULL));
    NULL_IS_REFUSED("buffer", carom_world_rays(world, NULL, NULL, 0, CAROM_WANT_ALL, NULL, &hits));
    NULL_IS_REFUSED("rays", carom_world_rays(world, NULL, NULL, 1, CAROM_WANT_ALL, buffer, &hits));
    NULL_IS_REFUSED("kinds", carom_world_tiles_at(world, &ZERO, 1, NULL));
    NULL_IS_REFUSED("b", carom_pair_overlap(&point, NULL, &yes));
    NULL_IS_REFUSED("prepared", carom_pair_overlap(&point, &unprepared, &yes));
    NULL_IS_REFUSED("path", carom_level_load(NULL, NULL, &level));
    NULL_IS_REFUSED("level", carom_level_load("builtin:pinball", NULL, NULL));
    NULL_IS_REFUSED("carom_filter", carom_filter_init(NULL, sizeof(carom_filter)));
    FAILS(CAROM_BAD_ARGUMENT, "no array can hold", carom_world_remove_many(world, &body, SIZE_MAX));
    FAILS(CAROM_BAD_ARGUMENT, "no array can hold", carom_world_add_many(world, &def, SIZE_MAX, &added));
    carom_world_free(NULL), carom_level_free(NULL), carom_buffer_free(NULL), carom_prepared_free(NULL);
}

#define BODY_IS_REFUSED(status, words, change)                                                                         \
    do {                                                                                                               \
        carom_body_def def = body_def(carom_circle(1), 0, 0, CAROM_RESPONSE_DEFAULT);                                  \
        change;                                                                                                        \
        FAILS(status, words, carom_world_add(world, &def, &added));                                                    \
    } while (0)

static void bad_bodies(void) {
    const carom_vec2 dented[] = {{0, 0}, {4, 2}, {8, 0}, {4, 8}};
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "too short", def.size = 0);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "too short", def.size = offsetof(carom_body_def, gravity_scale));
    BODY_IS_REFUSED(CAROM_WRONG_VERSION, "newer", def.size += 8);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "99 is not a carom_response", def.response = 99);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "carom_shape_kind", def.shape.kind = UINT32_MAX);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "carom_start", def.start = 4);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "0x80", def.flags = 0x81);
    BODY_IS_REFUSED(CAROM_BAD_ARGUMENT, "UTF-8", (def.start = CAROM_START_AT_MARKER, def.marker = "\xff"));
    BODY_IS_REFUSED(CAROM_OUT_OF_RANGE, "no marker", (def.start = CAROM_START_AT_MARKER, def.marker = "exit"));
    BODY_IS_REFUSED(CAROM_OUT_OF_RANGE, "NaN", def.pose.at.x = NAN);
    BODY_IS_REFUSED(CAROM_OUT_OF_RANGE, "bounce", def.surface.bounce = -2);
    BODY_IS_REFUSED(CAROM_BAD_SHAPE, "more than zero", def.shape.radius = 0);
    BODY_IS_REFUSED(CAROM_BAD_SHAPE, "concave", def.shape = carom_polygon(dented, 4));
    BODY_IS_REFUSED(CAROM_STALE_HANDLE, "stale", (def.start = CAROM_START_ATTACHED, def.anchor = stale));
    BODY_IS_REFUSED(CAROM_BAD_COMMAND, "ball",
                    (def.start = CAROM_START_ATTACHED, def.anchor = body, def.response = CAROM_RESPONSE_BALL));
}

static void bad_commands_and_queries(void) {
    const carom_body none = {0, 0}, both[] = {body, stale};
    const carom_rect inside_out = {{1, 1}, {0, NAN}};
    carom_filter filter = carom_default_filter();
    carom_cast_hit hit;
    carom_cast_hits hits;
    carom_bodies bodies;
    FAILS(CAROM_STALE_HANDLE, "stale", carom_world_move(world, stale, carom_by(1, 0)));
    FAILS(CAROM_STALE_HANDLE, "stale", carom_world_remove(world, none));
    FAILS(CAROM_STALE_HANDLE, "stale", carom_world_place_many(world, both, (carom_vec2[]){{1, 1}, {2, 2}}, 2));
    FAILS(CAROM_OUT_OF_RANGE, "displacement", carom_world_move(world, body, carom_by(INFINITY, 0)));
    FAILS(CAROM_BAD_ARGUMENT, "unknown bits", carom_world_move(world, body, (carom_move){{1, 0}, 0, 2}));
    FAILS(CAROM_OUT_OF_RANGE, "(10, 0)", carom_world_set_tile(world, (carom_cell){10, 0}, 1));
    FAILS(CAROM_BAD_COMMAND, "ball", carom_world_apply_impulse(world, body, ZERO));
    FAILS(CAROM_BAD_ARGUMENT, "scalar", carom_world_set_simd(world, "abacus"));
    FAILS(CAROM_BAD_DATA, "snapshot", carom_world_restore(world, (carom_bytes){(const uint8_t *)"junk", 4}));

    FAILS(CAROM_OUT_OF_RANGE, "NaN", carom_world_ray(world, NULL, ZERO, carom_v(NAN, 0), &hit));
    FAILS(CAROM_OUT_OF_RANGE, "rectangle", carom_world_bodies(world, &inside_out, buffer, &bodies));
    FAILS(CAROM_BAD_ARGUMENT, "carom_want", carom_world_rays(world, NULL, NULL, 0, 3, buffer, &hits));
    filter.flags = CAROM_FILTER_PAST, filter.time = 50;
    FAILS(CAROM_TOO_OLD, "history", carom_world_ray(world, &filter, ZERO, ZERO, &hit));
}

static void bad_levels_and_worlds(void) {
    carom_level *level = NULL;
    carom_world *other = NULL;
    carom_level_def def = carom_default_level_def();
    carom_world_def settings = carom_default_world_def();
    FAILS(CAROM_UNREADABLE, "missing.tmx", carom_level_load("missing.tmx", NULL, &level));
    FAILS(CAROM_BAD_DATA, "Cargo.toml", carom_level_load("Cargo.toml", NULL, &level));
    FAILS(CAROM_BAD_DATA, "baked", carom_level_load_baked((carom_bytes){NULL, 0}, &level));
    def.columns = UINT32_MAX, def.rows = UINT32_MAX;
    FAILS(CAROM_OUT_OF_RANGE, "cells", carom_level_new(&def, &level));
    def.columns = 1, def.rows = 1, def.cells = (uint8_t[]){4};
    FAILS(CAROM_OUT_OF_RANGE, "no kind 4", carom_level_new(&def, &level));
    def.text = "#";
    FAILS(CAROM_BAD_ARGUMENT, "text", carom_level_new(&def, &level));
    settings.substeps = 0;
    FAILS(CAROM_OUT_OF_RANGE, "substeps", carom_world_new(&settings, &other));
    FAILS(CAROM_WRONG_VERSION, "needs API", carom_verify(CAROM_API_VERSION + 1));
    CHECK(level == NULL && other == NULL);
}

int main(void) {
    CHECK(*carom_last_error() == 0);
    world = new_world();
    buffer = new_buffer();
    body = add_box(world, 40, 20);
    stale = add_box(world, 60, 20);
    OK(carom_world_remove(world, stale));
    add_box(world, 80, 20);
    const uint64_t before = hash_of(world);

    null_pointers();
    bad_bodies();
    bad_commands_and_queries();
    bad_levels_and_worlds();
    CHECK(hash_of(world) == before && added.slot == 7);
    carom_buffer_free(buffer);
    carom_world_free(world);
    return 0;
}
