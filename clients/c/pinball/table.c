// The rules, and all the use of Carom.
#include "table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float GRAVITY = 800, FLIPPER_DEGREES_A_STEP = 15, WEAKEST_LAUNCH = 1000, STRONGEST_LAUNCH = 1500;

static void must(carom_status status) {
    if (status != CAROM_OK) {
        fprintf(stderr, "%s\n", carom_last_error());
        exit(EXIT_FAILURE);
    }
}

static const carom_marker *marker_named(const table *t, const char *name) {
    for (size_t i = 0; i < t->info->marker_count; i++)
        if (strcmp(t->info->markers[i].label.name, name) == 0)
            return &t->info->markers[i];
    fprintf(stderr, "the table has no marker %s\n", name);
    exit(EXIT_FAILURE);
}

static float property(const carom_marker *marker, const char *name) {
    for (size_t i = 0; i < marker->label.property_count; i++)
        if (strcmp(marker->label.properties[i].name, name) == 0)
            return strtof(marker->label.properties[i].value, NULL);
    return 0;
}

// A flipper is a solid body. Turning it by a move hands the ball the speed of its surface.
static flipper add_flipper(table *t, const char *name) {
    const carom_marker *pivot = marker_named(t, name);
    carom_body_def def = carom_default_body_def();
    def.response = CAROM_RESPONSE_SOLID;
    def.shape = carom_capsule(carom_v(0, 0), carom_v(property(pivot, "length"), 0), property(pivot, "radius"));
    def.pose = (carom_pose){pivot->at, property(pivot, "rest_angle")};
    def.surface.bounce = 0.2f;
    flipper added = {
        .shape = def.shape, .pose = def.pose, .rest_angle = def.pose.angle, .swing = property(pivot, "swing")};
    must(carom_world_add(t->world, &def, &added.body));
    return added;
}

static void add_ball(table *t) {
    const carom_marker *lane = marker_named(t, "ball");
    t->lane = lane->at;
    t->ball_radius = property(lane, "radius");
    carom_body_def def = carom_default_body_def();
    def.response = CAROM_RESPONSE_BALL;
    def.shape = carom_circle(t->ball_radius);
    def.pose.at = t->lane;
    def.bounce = 0.4f;
    def.friction = 0.02f;
    must(carom_world_add(t->world, &def, &t->ball.body));
}

void table_open(table *t) {
    *t = (table){.balls_left = 3};
    must(carom_verify(CAROM_API_VERSION));
    must(carom_level_load("builtin:pinball", NULL, &t->level));
    must(carom_level_get_info(t->level, &t->info));

    carom_world_def def = carom_default_world_def();
    def.level = t->level;
    def.gravity = carom_v(0, GRAVITY);
    must(carom_world_new(&def, &t->world));
    t->flippers[0] = add_flipper(t, "flipper_left");
    t->flippers[1] = add_flipper(t, "flipper_right");
    add_ball(t);
}

void table_close(table *t) {
    carom_world_free(t->world);
    carom_level_free(t->level);
}

bool table_part_is(const table *t, uint32_t id, const char *type_name) {
    return strcmp(t->info->labels[id].type_name, type_name) == 0;
}

static void swing(table *t, flipper *f, bool is_held) {
    const float to_go = f->rest_angle + (is_held ? f->swing : 0) - f->pose.angle;
    const carom_move turn = {.turn = fmaxf(-FLIPPER_DEGREES_A_STEP, fminf(to_go, FLIPPER_DEGREES_A_STEP))};
    must(carom_world_move(t->world, f->body, turn));
    f->pose.angle += turn.turn;
}

static void plunge(table *t, bool is_held) {
    if (is_held) {
        t->pull = fminf(t->pull + 0.025f, 1);
        return;
    }
    const bool is_loaded = hypotf(t->ball.at.x - t->lane.x, t->ball.at.y - t->lane.y) < t->ball_radius;
    if (t->pull > 0 && is_loaded) {
        if (t->balls_left == 0)
            t->balls_left = 3, t->score = 0;
        const float launch = WEAKEST_LAUNCH + t->pull * (STRONGEST_LAUNCH - WEAKEST_LAUNCH);
        must(carom_world_apply_impulse(t->world, t->ball.body, carom_v(0, -launch)));
    }
    t->pull = 0;
}

static void strike(table *t, const carom_hit *hit) {
    const uint32_t part = hit->b.index;
    if (hit->b.kind == CAROM_TARGET_BODY) {
        t->flips += hit->speed > 300;
    } else if (table_part_is(t, part, "bumper") || table_part_is(t, part, "sling")) {
        t->score += table_part_is(t, part, "bumper") ? 100 : 10;
        t->light[part % MAX_PARTS] = 1;
        t->bumps++;
    }
}

static void roll_over(table *t, uint32_t part) {
    if (table_part_is(t, part, "rollover")) {
        t->score += 500;
        t->light[part % MAX_PARTS] = 1;
    } else if (table_part_is(t, part, "drain")) {
        t->balls_left--;
        must(carom_world_place(t->world, t->ball.body, t->lane));
        must(carom_world_set_velocity(t->world, t->ball.body, carom_v(0, 0), 0));
    }
}

void table_step(table *t, controls held) {
    for (int part = 0; part < MAX_PARTS; part++)
        t->light[part] *= 0.95f;
    memmove(t->trail + 1, t->trail, sizeof t->trail - sizeof *t->trail);
    t->trail[0] = t->ball.at;

    swing(t, &t->flippers[0], held.flip[0]);
    swing(t, &t->flippers[1], held.flip[1]);
    plunge(t, held.plunge);

    const carom_events *events;
    must(carom_world_step(t->world, &events));
    for (size_t i = 0; i < events->hit_count; i++)
        strike(t, &events->hits[i]);
    for (size_t i = 0; i < events->entered_count; i++)
        if (carom_same_body(events->entered[i].a, t->ball.body) && events->entered[i].b.kind == CAROM_TARGET_STATIC)
            roll_over(t, events->entered[i].b.index);
    must(carom_world_get(t->world, t->ball.body, &t->ball));
}
