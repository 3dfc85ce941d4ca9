// Bodies among bodies, and what can be changed later. It runs here, and in a private room.
#include "rooms.h"

static carom_footing footing_of(const carom_world *world, carom_body body) {
    carom_footing footing;
    OK(carom_world_get_footing(world, body, &footing));
    return footing;
}

static void a_crate_is_pushed_to_the_wall(carom_world *world) {
    carom_body_def def = body_def(carom_box(8, 8), 136, 44, CAROM_RESPONSE_SLIDE);
    def.layer = 2;
    const carom_body crate = add(world, def);
    const carom_body hero = add(world, body_def(carom_box(8, 8), 120, 44, CAROM_RESPONSE_WALK));

    carom_buffer *buffer = new_buffer();
    OK(carom_world_get_body_def(world, hero, buffer, &def));
    def.push_mask = 2;
    OK(carom_world_redefine(world, hero, &def));
    def.corner = -1;
    FAILS(CAROM_OUT_OF_RANGE, "corner", carom_world_redefine(world, hero, &def));
    OK(carom_world_get_body_def(world, hero, buffer, &def));
    CHECK(def.push_mask == 2 && def.corner == 0);
    carom_buffer_free(buffer);

    CHECK(footing_of(world, hero).wall_normal.x == 0);
    OK(carom_world_move(world, hero, carom_by(30, 1)));
    step(world);
    NEAR(state_of(world, crate).at.x, 140);
    NEAR(state_of(world, hero).at.x, 132);
    const carom_footing footing = footing_of(world, hero);
    CHECK(footing.grounded && footing.ground.kind == CAROM_TARGET_TILE && footing.normal.y == -1);
    NEAR(footing.wall_normal.x, -1);
}

static void a_conveyor_carries(carom_world *world) {
    carom_body_def def = body_def(carom_box(100, 4), 500, 2, CAROM_RESPONSE_SOLID);
    def.surface_velocity = carom_v(60, 0);
    const carom_body belt = add(world, def);
    const carom_body rider = add(world, body_def(carom_box(8, 8), 500, -4, CAROM_RESPONSE_WALK));
    for (int i = 0; i < 10; i++) {
        OK(carom_world_move(world, rider, carom_by(0, 1)));
        step(world);
    }
    NEAR(state_of(world, rider).at.x, 510);
    CHECK(carom_same_body(footing_of(world, rider).ground.body, belt));
    NEAR(footing_of(world, rider).velocity.x, 60);
}

static void a_ball_is_held_and_keeps_its_spin(carom_world *world) {
    carom_body_def def = body_def(carom_circle(2), -500, 0, CAROM_RESPONSE_BALL);
    def.spin = 90;
    const carom_body ball = add(world, def);
    OK(carom_world_set_linear_velocity(world, ball, carom_v(60, 0)));
    CHECK(state_of(world, ball).spin == 90 && state_of(world, ball).velocity.x == 60);

    OK(carom_world_set_gravity(world, carom_v(0, 600)));
    OK(carom_world_set_held(world, ball, true));
    step(world);
    CHECK(state_of(world, ball).at.x == -500 && state_of(world, ball).at.y == 0);
    OK(carom_world_set_held(world, ball, false));
    step(world);
    NEAR(state_of(world, ball).velocity.y, 10);
}

static void a_level_keeps_its_conveyors_and_switches(void) {
    carom_static_def gate = carom_default_static_def(), read = gate;
    gate.shape = carom_box(8, 8);
    gate.blocking = CAROM_TRIGGER;
    gate.surface_velocity = carom_v(5, 0);
    gate.ball_mask = 4;
    carom_level_def def = carom_default_level_def();
    def.statics = &gate;
    def.static_count = 1;
    carom_level *level;
    OK(carom_level_new(&def, &level));
    OK(carom_level_get_static(level, 0, &read));
    CHECK(read.surface_velocity.x == 5 && read.ball_layer == 0 && read.ball_mask == 4);
    carom_level_free(level);
}

int main(int argc, char **argv) {
    carom_world *world = open_room(argc, argv);
    a_crate_is_pushed_to_the_wall(world);
    a_conveyor_carries(world);
    a_ball_is_held_and_keeps_its_spin(world);
    carom_world_free(world);
    a_level_keeps_its_conveyors_and_switches();
    return 0;
}
