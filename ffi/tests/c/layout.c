// The layouts that src/records asserts in Rust, as a C compiler sees them.
#include <carom.h>

#define SIZE(name, size) typedef char size_of_##name[sizeof(carom_##name) == (size) ? 1 : -1];
#define AT(name, field, offset) typedef char name##_##field##_at[offsetof(carom_##name, field) == (offset) ? 1 : -1];

// clang-format off
SIZE(vec2, 8) AT(vec2, x, 0) AT(vec2, y, 4)
SIZE(pose, 12) AT(pose, at, 0) AT(pose, angle, 8)
SIZE(rect, 16) AT(rect, bottom_right, 8)
SIZE(ray, 16) AT(ray, to, 8)
SIZE(cell, 8) AT(cell, row, 4)
SIZE(body, 8) AT(body, generation, 4)
SIZE(target, 32) AT(target, kind, 0) AT(target, index, 4) AT(target, body, 8) AT(target, cell, 16) AT(target, user, 24)
SIZE(contact, 64) AT(contact, a, 0) AT(contact, a_user, 8) AT(contact, b, 16) AT(contact, normal, 48)
    AT(contact, depth, 56) AT(contact, t, 60)
SIZE(hit, 72) AT(hit, a, 0) AT(hit, a_user, 8) AT(hit, b, 16) AT(hit, point, 48) AT(hit, normal, 56) AT(hit, t, 64)
    AT(hit, speed, 68)
SIZE(state, 48) AT(state, body, 0) AT(state, user, 8) AT(state, at, 16) AT(state, angle, 24) AT(state, flags, 28)
    AT(state, velocity, 32) AT(state, spin, 40) AT(state, reserved, 44)
SIZE(cast_hit, 56) AT(cast_hit, b, 0) AT(cast_hit, point, 32) AT(cast_hit, normal, 40) AT(cast_hit, t, 48)
    AT(cast_hit, inside, 52)
SIZE(overlap, 48) AT(overlap, b, 0) AT(overlap, normal, 32) AT(overlap, depth, 40) AT(overlap, solid, 44)
SIZE(closest, 56) AT(closest, b, 0) AT(closest, point, 32) AT(closest, normal, 40) AT(closest, distance, 48)
    AT(closest, inside, 52)
SIZE(manifold, 40) AT(manifold, normal, 0) AT(manifold, depth, 8) AT(manifold, count, 12) AT(manifold, points, 16)
    AT(manifold, depths, 32)
SIZE(distance, 20) AT(distance, distance, 0) AT(distance, on_a, 4) AT(distance, on_b, 12)
SIZE(impact, 20) AT(impact, t, 0) AT(impact, point, 4) AT(impact, normal, 12)
SIZE(drawn_line, 20) AT(drawn_line, from, 0) AT(drawn_line, to, 8) AT(drawn_line, style, 16)
SIZE(drawn_circle, 16) AT(drawn_circle, centre, 0) AT(drawn_circle, radius, 8) AT(drawn_circle, style, 12)

// A definition must be as long as the library's, with no padding at its end for a later field to hide in.
#define WHOLE(name, last)                                                                                              \
    (carom_default_##name().size == offsetof(carom_##name, last) + sizeof carom_default_##name().last &&               \
     carom_default_##name().size == sizeof(carom_##name))

int main(void) {
    // NOLINTBEGIN(bugprone-sizeof-expression)
    const bool are_whole = WHOLE(world_def, reserved) && WHOLE(body_def, surface_velocity) && WHOLE(filter, time) &&
                           WHOLE(level_def, base) && WHOLE(kind_def, ball_mask) && WHOLE(static_def, ball_mask) &&
                           WHOLE(load_def, y_up);
    // NOLINTEND(bugprone-sizeof-expression)
    return are_whole ? 0 : 1;
}
