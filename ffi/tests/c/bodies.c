// Commands and steps. Given a server's address and certificate hash, the same checks run in private rooms there.
#include "rooms.h"

static carom_buffer *buffer;

static carom_body_def def_of(const carom_world *world, carom_body body) {
    carom_body_def def = carom_default_body_def();
    OK(carom_world_get_body_def(world, body, buffer, &def));
    return def;
}

static void events_outlive_changes(carom_world *world) {
    const carom_body a = add_box(world, 40, 44), b = add_box(world, 60, 44);
    OK(carom_world_set_user(world, b, 77));
    OK(carom_world_move(world, a, carom_by(16, 3)));
    const carom_events *events = step(world);
    OK(carom_world_remove(world, b));

    CHECK(events->tick == 1 && events->entered_count == 1 && events->hit_count == 1 && events->moved_count == 1);
    CHECK(carom_same_body(events->entered[0].b.body, b) && events->entered[0].b.user == 77);
    NEAR(events->entered[0].depth, 4);
    CHECK(events->hits[0].b.kind == CAROM_TARGET_TILE && events->hits[0].normal.y == -1);
    CHECK(events->moved[0].flags == CAROM_GROUNDED);
    CHECK(step(world)->exited_count == 1);
}

static void a_definition_comes_back_as_it_went_in(carom_world *world) {
    const carom_vec2 corners[] = {{0, 0}, {8, 0}, {0, 8}};
    carom_body_def def = body_def(carom_polygon(corners, 3), 30, 20, CAROM_RESPONSE_SOLID);
    def.user = 1, def.layer = 2, def.mask = 3, def.group = 4, def.flags = CAROM_BODY_ONE_WAY;
    def.max_slope = 6, def.snap = 7, def.step_up = 8, def.pose.angle = 9;
    def.surface = (carom_surface){{1, 0}, 0.5f, CAROM_BALLS_OWN, 10};
    carom_body_def found = def_of(world, add(world, def));
    CHECK(found.shape.point_count == 3 && found.shape.points != corners);
    found.shape.points = corners;
    CHECK(memcmp((char *)&found, (char *)&def, sizeof def) == 0);

    def = body_def(carom_point(), 90, 20, CAROM_RESPONSE_STOP);
    def.stop_at = 5;
    CHECK(def_of(world, add(world, def)).stop_at == 5);

    def = body_def(carom_circle(2), 60, 20, CAROM_RESPONSE_BALL);
    def.velocity = carom_v(1, 2), def.spin = 3, def.bounce = 0.4f, def.friction = 5, def.mass = 6,
    def.gravity_scale = 7;
    def.flags = CAROM_BODY_HITS_BALLS;
    found = def_of(world, add(world, def));
    CHECK(memcmp((char *)&found, (char *)&def, sizeof def) == 0);
}

static void bodies_start_on_others(carom_world *world) {
    carom_body_def def = body_def(carom_point(), 0, 5, CAROM_RESPONSE_DEFAULT);
    def.anchor = add_box(world, 40, 20);
    def.start = CAROM_START_ATTACHED;
    const carom_body foot = add(world, def);
    def.start = CAROM_START_AT_ANCHOR;
    def.user = 9;
    OK(carom_world_add_later(world, &def));
    OK(carom_world_move(world, def.anchor, carom_by(10, 0)));

    const carom_events *events = step(world);
    CHECK(events->notice_count == 1 && events->notices[0].kind == CAROM_NOTICE_ADDED && events->notices[0].user == 9);
    CHECK(state_of(world, events->notices[0].body).at.x == 40);
    CHECK(state_of(world, foot).at.x == 50 && state_of(world, foot).at.y == 25);
    CHECK(carom_same_body(def_of(world, foot).anchor, def.anchor));
    CHECK(step(world)->notice_count == 0);
}

static void each_command_works_alone_and_in_a_batch(carom_world *world) {
    const carom_body_def defs[] = {
        body_def(carom_circle(2), 20, 8, CAROM_RESPONSE_BALL), body_def(carom_circle(2), 60, 8, CAROM_RESPONSE_BALL),
        body_def(carom_box(2, 2), 90, 8, CAROM_RESPONSE_SLIDE), body_def(carom_box(2, 2), 99, 8, CAROM_RESPONSE_SLIDE)};
    const carom_shape shape = carom_circle(3);
    const carom_vec2 v = {30, 6};
    const carom_pose pose = {{40, 7}, 90}, offset = {{1, 0}, 0};
    carom_body all[4];
    OK(carom_world_add_many(world, defs, 4, all));

    OK(carom_world_place(world, all[0], v));
    OK(carom_world_set_filter(world, all[0], 2, 3));
    OK(carom_world_set_group(world, all[0], 4));
    OK(carom_world_set_shape(world, all[0], &shape));
    OK(carom_world_set_velocity(world, all[0], v, 5));
    OK(carom_world_apply_impulse(world, all[0], v));
    OK(carom_world_attach(world, all[2], all[0], offset));
    OK(carom_world_place_many(world, &all[1], &v, 1));
    OK(carom_world_set_filter_many(world, &all[1], (uint32_t[]){2}, (uint32_t[]){3}, 1));
    OK(carom_world_set_group_many(world, &all[1], (uint32_t[]){4}, 1));
    OK(carom_world_set_shape_many(world, &all[1], &shape, 1));
    OK(carom_world_set_velocity_many(world, &all[1], &v, (float[]){5}, 1));
    OK(carom_world_apply_impulse_many(world, &all[1], &v, 1));
    OK(carom_world_attach_many(world, &all[3], &all[1], &offset, 1));
    for (int i = 0; i < 2; i++) {
        const carom_body_def def = def_of(world, all[i]);
        CHECK(def.pose.at.x == 30 && def.layer == 2 && def.mask == 3 && def.group == 4 && def.shape.radius == 3);
        CHECK(def.velocity.x == 60 && def.spin == 5 && state_of(world, all[i + 2]).at.x == 31);
    }

    OK(carom_world_detach(world, all[2]));
    OK(carom_world_place_pose(world, all[2], pose));
    OK(carom_world_detach_many(world, &all[3], 1));
    OK(carom_world_place_pose_many(world, &all[3], &pose, 1));
    OK(carom_world_set_user_many(world, &all[2], (uint64_t[]){12, 13}, 2));
    OK(carom_world_move_many(world, &all[2], (carom_move[]){{{2, 0}, 10, 0}, {{3, 0}, 10, 0}}, 2));
    OK(carom_world_remove_many(world, all, 2));
    step(world);
    for (int i = 2; i < 4; i++) {
        const carom_state state = state_of(world, all[i]);
        CHECK(state.at.x == (float)(40 + i) && state.angle == 100 && state.user == (uint64_t)(10 + i));
    }
    carom_bodies left;
    OK(carom_world_bodies(world, NULL, buffer, &left));
    CHECK(left.count == 2 && carom_same_body(left.items[0], all[2]));
}

static void a_drop_passes_a_ledge_and_edits_show(carom_world *world) {
    const carom_body body = add_box(world, 24, 12);
    carom_trial trial;
    OK(carom_world_try_move(world, body, carom_by(0, 10), buffer, &trial));
    CHECK(trial.end.at.y == 12 && trial.hit_count == 1 && trial.hits[0].b.index == CAROM_TILE_ONE_WAY);
    OK(carom_world_move(world, body, (carom_move){{0, 10}, 0, CAROM_MOVE_DROP}));
    CHECK(step(world)->moved[0].at.y == 22);

    uint8_t kinds[2];
    OK(carom_world_set_tile(world, (carom_cell){0, 0}, CAROM_TILE_SOLID));
    OK(carom_world_set_tile_many(world, (carom_cell[]){{1, 0}}, (uint8_t[]){CAROM_TILE_HAZARD}, 1));
    OK(carom_world_tiles_at(world, (carom_vec2[]){{8, 8}, {24, 8}}, 2, kinds));
    CHECK(kinds[0] == CAROM_TILE_SOLID && kinds[1] == CAROM_TILE_HAZARD);
    OK(carom_world_get_tile(world, (carom_cell){5, 2}, kinds));
    CHECK(kinds[0] == CAROM_TILE_HAZARD);
}

static void a_restore_brings_back_the_future(carom_world *world) {
    const carom_body body = add_box(world, 40, 20);
    carom_bytes saved;
    OK(carom_world_move(world, body, carom_by(200, 50)));
    OK(carom_world_save(world, buffer, &saved));
    step(world);
    const uint64_t after = hash_of(world);
    OK(carom_world_restore(world, saved));
    CHECK(hash_of(world) != after && state_of(world, body).at.x == 40);
    step(world);
    CHECK(hash_of(world) == after);

    carom_world_info info;
    OK(carom_world_get_info(world, &info));
    CHECK(info.tick == 1 && info.body_count == 1 && info.level_bytes > 0 && info.body_bytes > 0);
}

static void a_snapshot_in_memory_can_be_used_again_and_again(carom_world *world) {
    const carom_body body = add_box(world, 40, 20);
    carom_snapshot *taken, *read;
    carom_bytes bytes;
    uint64_t tick;
    step(world);
    OK(carom_world_move(world, body, carom_by(200, 50)));
    OK(carom_world_snapshot(world, &taken));
    OK(carom_snapshot_to_bytes(taken, buffer, &bytes));
    OK(carom_snapshot_from_bytes(bytes, &read));
    step(world);
    const uint64_t after = hash_of(world);
    for (int round = 0; round < 3; round++) {
        OK(carom_world_restore_snapshot(world, round < 2 ? taken : read));
        CHECK(state_of(world, body).at.x == 40);
        step(world);
        CHECK(hash_of(world) == after);
    }
    OK(carom_snapshot_tick(taken, &tick));
    CHECK(tick == 1);
    bytes.size--;
    CHECK(carom_snapshot_from_bytes(bytes, &read) == CAROM_BAD_DATA);
    CHECK(carom_world_restore_snapshot(world, NULL) == CAROM_BAD_ARGUMENT);
    carom_snapshot_free(taken);
    carom_snapshot_free(read);
}

static void a_solid_follows_its_path(carom_world *world) {
    const carom_body lift = add(world, body_def(carom_box(20, 4), 500, 0, CAROM_RESPONSE_SOLID));
    carom_waypoint points[] = {{{520, 0}, 90, 2}, {{500, 0}, 0, 4}};
    OK(carom_world_set_path(world, lift, points, COUNT(points), true));
    for (int i = 0; i < 7; i++)
        step(world);
    CHECK(state_of(world, lift).at.x == 510 && state_of(world, lift).angle == 45);

    points[1].ticks = 0;
    FAILS(CAROM_OUT_OF_RANGE, "ticks", carom_world_set_path(world, lift, points, COUNT(points), true));
    OK(carom_world_set_path(world, lift, NULL, 0, false));

    static const uint8_t label[257] = {7, 0, 9};
    carom_buffer *room;
    carom_bytes data;
    OK(carom_buffer_new(&room));
    OK(carom_world_set_data(world, lift, (carom_bytes){label, 3}));
    FAILS(CAROM_OUT_OF_RANGE, "256", carom_world_set_data(world, lift, (carom_bytes){label, 257}));
    OK(carom_world_get_data(world, lift, room, &data));
    CHECK(data.size == 3 && data.data[2] == 9);
    carom_buffer_free(room);
    step(world);
    CHECK(state_of(world, lift).at.x == 510);
}

int main(int argc, char **argv) {
    void (*const tests[])(carom_world *) = {events_outlive_changes,
                                            a_definition_comes_back_as_it_went_in,
                                            bodies_start_on_others,
                                            each_command_works_alone_and_in_a_batch,
                                            a_drop_passes_a_ledge_and_edits_show,
                                            a_solid_follows_its_path,
                                            a_restore_brings_back_the_future,
                                            a_snapshot_in_memory_can_be_used_again_and_again};
    buffer = new_buffer();
    for (size_t i = 0; i < COUNT(tests); i++) {
        carom_world *world = open_room(argc, argv);
        tests[i](world);
        carom_world_free(world);
    }
    carom_buffer_free(buffer);
    return 0;
}
