// The looks. The table is drawn from the very shapes that the ball meets.
#include "table.h"

#include <math.h>
#include <stdio.h>

static const colour NIGHT = 0x0b0d1fff, PANEL = 0x161a38ff, CYAN = 0x45e0f5ff, PINK = 0xff4f9aff, AMBER = 0xffc24aff,
                    VIOLET = 0x9d7bffff, WHITE = 0xf4f7ffff, GREY = 0x7580b5ff;

static colour faded(colour full, float share) { return (full & ~0xffu) | (colour)(255 * share); }

static void draw_playfield(canvas *c) {
    canvas_rect(c, 0, 0, 480, 880, 0x0f1030ff);
    canvas_glow(c, carom_v(240, 250), 260, faded(VIOLET, 0.3f));
    canvas_glow(c, carom_v(222, 720), 200, faded(CYAN, 0.16f));
    for (int line = 1; line < 22; line++) {
        canvas_rect(c, 40 * (float)line, 0, 1, 880, faded(VIOLET, 0.07f));
        canvas_rect(c, 0, 40 * (float)line, 480, 1, faded(VIOLET, 0.07f));
    }
    for (int arrow = 0; arrow < 4; arrow++) {
        const float y = 560 + 26 * (float)arrow;
        const carom_vec2 points[] = {{222, y},      {246, y + 16}, {246, y + 26},
                                     {222, y + 10}, {198, y + 26}, {198, y + 16}};
        canvas_polygon(c, points, 6, faded(PINK, 0.6f - 0.14f * (float)arrow));
    }
    canvas_text(c, 159, 500, 6, "CAROM", faded(CYAN, 0.35f));
}

static void draw_part(const table *t, canvas *c, uint32_t id) {
    carom_static_def part = carom_default_static_def();
    if (carom_level_get_static(t->level, id, &part) != CAROM_OK || table_part_is(t, id, "drain"))
        return;
    const float light = t->light[id % MAX_PARTS], radius = part.shape.radius;
    const carom_vec2 at = part.pose.at;
    if (table_part_is(t, id, "bumper")) {
        canvas_glow(c, at, radius * (2 + light), faded(PINK, 0.6f + 0.4f * light));
        canvas_shape(c, part.shape, part.pose, 0x47123cff, PINK, 4);
        canvas_shape(c, carom_circle(radius * 0.62f), part.pose, 0x23102cff, AMBER, 2);
        canvas_text(c, at.x - 11, at.y - 5, 2, "100", AMBER);
        canvas_disc(c, at, radius, faded(WHITE, 0.8f * light));
    } else if (table_part_is(t, id, "rollover")) {
        canvas_glow(c, at, radius * 3, faded(AMBER, 0.3f + 0.7f * light));
        canvas_shape(c, part.shape, part.pose, 0x3d2c1cff, AMBER, 2);
        canvas_disc(c, at, radius, faded(WHITE, light));
    } else if (table_part_is(t, id, "sling")) {
        canvas_shape(c, part.shape, part.pose, PINK, light > 0.4f ? WHITE : PINK, 2 + 4 * light);
    } else if (table_part_is(t, id, "wall")) {
        canvas_shape(c, part.shape, part.pose, PANEL, CYAN, 2);
    } else {
        canvas_shape(c, part.shape, part.pose, 0x2b2462ff, table_part_is(t, id, "gate") ? AMBER : VIOLET, 2.5f);
    }
}

static void draw_ball(const table *t, canvas *c) {
    const carom_vec2 at = t->ball.at;
    const float radius = t->ball_radius;
    carom_vec2 from = at;
    for (int i = 0; i < TRAIL_LENGTH && hypotf(t->trail[i].x - from.x, t->trail[i].y - from.y) < 60; i++) {
        const float left = 1 - (float)i / TRAIL_LENGTH;
        canvas_line(c, from, t->trail[i], 0.8f * radius * left, faded(CYAN, 0.3f * left));
        from = t->trail[i];
    }
    canvas_glow(c, at, 3 * radius, faded(WHITE, 0.5f));
    canvas_disc(c, at, radius, 0x9aa6c8ff);
    canvas_disc(c, carom_v(at.x - 1, at.y - 1), 0.8f * radius, 0xdbe3f7ff);
    canvas_disc(c, carom_v(at.x - 3, at.y - 3), 0.3f * radius, 0xffffffff);
}

static void draw_panel(const table *t, canvas *c) {
    char score[16];
    snprintf(score, sizeof score, "%06d", t->score);
    canvas_rect(c, 482, 0, 280, 880, NIGHT);
    canvas_text(c, 516, 56, 6.75f, "PINBALL", PINK);
    canvas_rect(c, 516, 106, 189, 2, VIOLET);
    canvas_text(c, 516, 150, 3, "SCORE", GREY);
    canvas_text(c, 516, 176, 8, score, AMBER);
    canvas_text(c, 516, 262, 3, t->balls_left ? "BALLS" : "GAME OVER", GREY);
    for (int ball = 0; ball < 3; ball++)
        canvas_disc(c, carom_v(528 + 34 * (float)ball, 302), 12, ball < t->balls_left ? WHITE : PANEL);
    canvas_text(c, 516, 360, 3, "PLUNGER", GREY);
    canvas_rect(c, 516, 386, 189, 14, PANEL);
    canvas_rect(c, 516, 386, 189 * t->pull, 14, CYAN);
    canvas_text(c, 516, 780, 3, "ARROWS FLIP", GREY);
    canvas_text(c, 516, 810, 3, "SPACE LAUNCHES", GREY);
}

void table_draw(const table *t, canvas *c) {
    canvas_look(c, carom_v(0, 0), 0.875f);
    draw_playfield(c);
    for (uint32_t id = 0; id < t->info->static_count; id++)
        draw_part(t, c, id);
    // The two halves of the arch meet here.
    canvas_rect(c, 236, 1, 8, 14, PANEL);
    for (int side = 0; side < 2; side++) {
        canvas_shape(c, t->flippers[side].shape, t->flippers[side].pose, WHITE, PINK, 3);
        canvas_disc(c, t->flippers[side].pose.at, 2.5f, PANEL);
    }
    draw_ball(t, c);
    draw_panel(t, c);
}
