// A game of pinball on Carom's built-in table.
#ifndef TABLE_H
#define TABLE_H

#include "../canvas.h"

enum { MAX_PARTS = 64, TRAIL_LENGTH = 10 };

typedef struct {
    bool flip[2], plunge;
} controls;

typedef struct {
    carom_body body;
    carom_shape shape;
    carom_pose pose;
    float rest_angle, swing;
} flipper;

typedef struct {
    carom_level *level;
    const carom_level_info *info;
    carom_world *world;
    flipper flippers[2];
    carom_state ball;
    carom_vec2 lane, trail[TRAIL_LENGTH];
    float ball_radius;
    /// How far the plunger is pulled, and how brightly each static is lit: 0 to 1.
    float pull, light[MAX_PARTS];
    int score, balls_left, bumps, flips;
} table;

void table_open(table *t);
void table_step(table *t, controls held);
void table_close(table *t);
/// Whether the static with this id has this class in the map.
bool table_part_is(const table *t, uint32_t id, const char *type_name);

void table_draw(const table *t, canvas *c);

#endif
