// A program of API version 1. Never change it, or the header beside it: every later library must link and run it.
#include <carom.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s: %s\n", #condition, carom_last_error()), exit(1)))
#define DO(call) MUST((call) == CAROM_OK)

/// The library must not write past the end of a definition as this program knows it.
static void definitions_stay_in_bounds(void) {
    struct {
        carom_body_def def;
        uint64_t fence;
    } fenced = {.fence = 7};
    DO(carom_body_def_init(&fenced.def, sizeof fenced.def));
    MUST(fenced.fence == 7 && fenced.def.size == sizeof fenced.def && fenced.def.mass == 1 && fenced.def.max_slope == 45);
}

static carom_level *build_level(void) {
    carom_kind_def kinds[2] = {carom_default_kind_def(), carom_default_kind_def()};
    kinds[1].name = "water", kinds[1].blocking = CAROM_TRIGGER;
    carom_static_def posts[2] = {carom_default_static_def(), carom_default_static_def()};
    posts[0].shape = posts[1].shape = carom_box(4, 32);
    posts[1].pose.at = carom_v(62, 16), posts[1].user = 42;
    carom_level_def def = carom_default_level_def();
    def.columns = 4, def.rows = 3, def.cells = (const uint8_t[]){0, 0, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1};
    def.kinds = kinds, def.kind_count = 2, def.statics = posts, def.static_count = 2;
    carom_level *level;
    DO(carom_level_new(&def, &level));
    return level;
}

static void play(carom_world *world) {
    carom_body_def defs[2] = {carom_default_body_def(), carom_default_body_def()};
    defs[0].shape = carom_box(12, 14), defs[0].pose.at = carom_v(10, 25), defs[0].response = CAROM_RESPONSE_WALK;
    defs[1].shape = carom_circle(2), defs[1].pose.at = carom_v(20, 4), defs[1].response = CAROM_RESPONSE_BALL;
    defs[0].user = 5, defs[1].velocity = carom_v(60, 0);
    carom_body bodies[2];
    const carom_events *events;
    DO(carom_world_add_many(world, defs, 2, bodies));
    DO(carom_world_move(world, bodies[0], carom_by(30, 2)));
    DO(carom_world_step(world, &events));
    MUST(events->tick == 1 && events->entered_count == 1 && events->entered[0].a_user == 5);
    MUST(events->entered[0].b.index == 2 && events->entered[0].b.cell.column == 2 && !events->saturated);
    MUST(events->hit_count == 1 && events->hits[0].normal.y == -1 && events->moved_count == 2);
    MUST(events->moved[0].flags == CAROM_GROUNDED && events->moved[1].velocity.x == 60);

    carom_cast_hit hit;
    carom_filter filter = carom_default_filter();
    filter.ignore = bodies[0];
    DO(carom_world_ray(world, &filter, carom_v(30, 25), carom_v(90, 25), &hit));
    MUST(hit.b.kind == CAROM_TARGET_STATIC && hit.b.user == 42 && hit.t > 0.49f && hit.t < 0.51f);
    DO(carom_world_remove(world, bodies[0]));
    MUST(carom_world_remove(world, bodies[0]) == CAROM_STALE_HANDLE);
}

static void load_level(void) {
    const carom_load_def def = carom_default_load_def();
    const carom_level_info *info;
    carom_level *level;
    DO(carom_level_load("builtin:caverns", &def, &level));
    DO(carom_level_get_info(level, &info));
    MUST(info->marker_count > 1 && strcmp(info->markers[1].label.type_name, "spawn") == 0);
    carom_level_free(level);
}

int main(void) {
    DO(carom_verify(CAROM_API_VERSION));
    definitions_stay_in_bounds();
    load_level();

    carom_level *level = build_level();
    carom_world *world;
    carom_world_def def = carom_default_world_def();
    def.level = level;
    DO(carom_world_new(&def, &world));
    play(world);
    carom_world_free(world);
    carom_level_free(level);
#ifdef CAROM_NET
    const carom_connect_def nowhere = carom_default_connect_def();
    MUST(carom_world_connect(&nowhere, &world) == CAROM_BAD_ARGUMENT && strstr(carom_last_error(), "address"));
#endif
    return 0;
}
