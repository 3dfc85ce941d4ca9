// Queries and pair tests. Given a server's address and certificate hash, the same checks run in a private room there.
#include "rooms.h"

static carom_world *world;
static carom_buffer *buffer;
/// A box 8 wide, at (60, 40) in tick 1 and at (100, 40) since.
static carom_body crate;

static carom_cast_hit along_the_floor(const carom_filter *filter) {
    carom_cast_hit hit;
    OK(carom_world_ray(world, filter, carom_v(0, 40), carom_v(160, 40), &hit));
    return hit;
}

static void filters(void) {
    carom_filter filter = carom_default_filter();
    CHECK(carom_same_body(along_the_floor(NULL).b.body, crate));
    NEAR(along_the_floor(&filter).point.x, 96);
    filter.ignore = crate;
    CHECK(along_the_floor(&filter).b.cell.column == 9);
    filter.flags = CAROM_FILTER_TRIGGERS;
    CHECK(along_the_floor(&filter).b.index == CAROM_TILE_HAZARD);

    filter = carom_default_filter();
    filter.flags = CAROM_FILTER_NO_BODIES;
    CHECK(along_the_floor(&filter).b.kind == CAROM_TARGET_TILE);
    filter.flags = CAROM_FILTER_PAST, filter.time = 1.5;
    NEAR(along_the_floor(&filter).point.x, 76);
    filter.mask = 2;
    CHECK(along_the_floor(&filter).b.kind == CAROM_TARGET_NONE);
}

static void one_answer(void) {
    const carom_placed ball = carom_at(carom_circle(4), 40, 20), sunk = carom_at(carom_circle(4), 40, 47);
    carom_cast_hit hit;
    carom_overlap overlap;
    carom_closest closest;
    bool solid;
    OK(carom_world_cast(world, NULL, &ball, carom_v(0, 48), &hit));
    NEAR(hit.t * 48, 24);
    OK(carom_world_overlap(world, NULL, &ball, &overlap));
    CHECK(overlap.b.kind == CAROM_TARGET_NONE);
    OK(carom_world_overlap(world, NULL, &sunk, &overlap));
    CHECK(overlap.solid == 1 && overlap.depth == 3);
    OK(carom_world_closest(world, NULL, carom_v(56, 40), 20, &closest));
    CHECK(closest.distance == 8 && closest.normal.y == -1);
    OK(carom_world_is_solid(world, NULL, carom_v(8, 50), &solid));
    CHECK(solid);
}

static void batches(void) {
    const carom_ray rays[] = {{{0, 4}, {9, 4}}, {{0, 40}, {160, 40}}};
    const carom_vec2 points[] = {{100, 40}, {8, 8}}, by[] = {{0, 1}, {0, 99}};
    const carom_placed shapes[] = {carom_at(carom_box(20, 4), 96, 40), carom_at(carom_point(), 56, 8)};
    carom_cast_hits hits;
    carom_overlaps overlaps;
    carom_closests closest;
    OK(carom_world_rays(world, NULL, rays, 2, CAROM_WANT_ALL, buffer, &hits));
    CHECK(hits.count == 2 && hits.ends[0] == 0 && hits.ends[1] == 2 && hits.items[0].t < hits.items[1].t);
    OK(carom_world_casts(world, NULL, shapes, by, 2, CAROM_WANT_FIRST, buffer, &hits));
    CHECK(hits.count == 2 && hits.items[0].inside == 1 && hits.items[1].b.cell.row == 3);
    OK(carom_world_points(world, NULL, points, 2, CAROM_WANT_ANY, buffer, &overlaps));
    CHECK(overlaps.count == 1 && overlaps.ends[0] == 1);
    OK(carom_world_overlaps(world, NULL, shapes, 2, CAROM_WANT_ALL, buffer, &overlaps));
    CHECK(overlaps.count == 2 && overlaps.ends[0] == 2);
    OK(carom_world_closest_points(world, NULL, points, 2, 3, buffer, &closest));
    CHECK(closest.count == 1 && closest.items[0].inside == 1);
    OK(carom_world_rays(world, NULL, NULL, 0, CAROM_WANT_FIRST, buffer, &hits));
    CHECK(hits.count == 0);
}

static void areas(void) {
    const carom_rect around = {{102, 38}, {103, 42}};
    carom_bodies bodies;
    carom_drawing drawing;
    OK(carom_world_bodies(world, &around, buffer, &bodies));
    CHECK(bodies.count == 1);
    OK(carom_world_draw(world, around, buffer, &drawing));
    CHECK(drawing.line_count == 4 && drawing.circle_count == 0 && drawing.lines[0].style == CAROM_STYLE_BODY);
}

static void pairs(void) {
    const carom_vec2 corners[] = {{-5, -5}, {5, -5}, {5, 5}, {-5, 5}};
    const carom_shape polygon = carom_polygon(corners, 4);
    carom_prepared *prepared;
    OK(carom_prepared_new(&polygon, &prepared));
    const carom_placed square = carom_at(carom_prepared_shape(prepared), 0, 0), far = carom_at(carom_circle(2), -17, 0),
                       close = carom_at(carom_capsule(carom_v(0, -1), carom_v(0, 1), 2), -6, 0);
    bool yes;
    carom_manifold manifold;
    carom_distance distance;
    carom_impact impact;
    carom_rect bounds;
    OK(carom_pair_overlap(&far, &square, &yes));
    CHECK(!yes);
    OK(carom_pair_manifold(&far, &square, &manifold));
    CHECK(manifold.count == 0);
    OK(carom_pair_manifold(&close, &square, &manifold));
    CHECK(manifold.count == 2 && manifold.depth == 1 && manifold.normal.x == -1);
    OK(carom_pair_distance(&far, &square, &distance));
    CHECK(distance.distance == 10 && distance.on_b.x == -5);
    OK(carom_pair_impact(&far, carom_v(20, 0), &square, &yes, &impact));
    CHECK(yes && impact.t == 0.5f);
    OK(carom_placed_bounds(&close, &bounds));
    CHECK(bounds.top_left.x == -8 && bounds.bottom_right.y == 3);
    carom_prepared_free(prepared);
}

int main(int argc, char **argv) {
    world = open_room(argc, argv);
    buffer = new_buffer();
    crate = add_box(world, 60, 40);
    step(world);
    OK(carom_world_move(world, crate, carom_by(40, 0)));
    step(world);

    filters();
    one_answer();
    batches();
    areas();
    pairs();
    carom_buffer_free(buffer);
    carom_world_free(world);
    return 0;
}
