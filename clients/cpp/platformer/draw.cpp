// The looks. Everything drawn is read from the world, so it is the same offline and online.
#include <algorithm>
#include <cmath>
#include <string>

#include "game.hpp"

namespace {

using carom::TileKind;
using carom::Vec2;

constexpr Vec2 VIEW = {640, 360};
constexpr float ZOOM = 1.5f, TILE = 16;
constexpr colour ROCK = 0x2f2c4fff, ROCK_DARK = 0x262341ff, ROCK_EDGE = 0x4a4675ff, MOSS = 0x5fd49aff,
                 WOOD = 0xc98f56ff, GOLD = 0xffd24dff, INK = 0x14122bff, WHITE = 0xf4f7ffff;

/// A repeatable number from 0 to 1.
float noise(int x, int y) {
    const uint32_t mixed = (static_cast<uint32_t>(x) * 73856093u ^ static_cast<uint32_t>(y) * 19349663u) * 2654435761u;
    return static_cast<float>((mixed ^ mixed >> 15) * 2246822519u >> 16) / 65535;
}

void draw_backdrop(canvas *c, Vec2 camera, float time) {
    canvas_look(c, {0, 0}, ZOOM);
    for (colour band = 0; band < 30; band++)
        canvas_rect(c, 0, 12 * static_cast<float>(band), VIEW.x, 12,
                    0x0b0e22ff + (band / 3 << 24 | band << 16 | band << 8));
    for (int depth : {1, 2}) {
        canvas_look(c, camera * (0.2f * static_cast<float>(depth)), ZOOM);
        for (int i = 0; i < 18; i++) {
            const float x = 60 * (static_cast<float>(i) + noise(i, depth)) - 30, reach = 90 + 150 * noise(depth, i);
            const Vec2 rising[] = {{x - 55, 520}, {x - 10, 470 - reach}, {x + 4, 440 - reach}, {x + 55, 520}};
            const Vec2 hanging[] = {{x - 10, 0}, {x + 30, reach}, {x + 66, 0}};
            canvas_polygon(c, rising, 4, depth == 1 ? 0x131f3aff : 0x172846ff);
            canvas_polygon(c, hanging, 3, depth == 1 ? 0x101b33ff : 0x14233fff);
        }
    }
    for (int i = 0; i < 50; i++)
        canvas_glow(c, {900 * noise(i, 7), 500 * noise(i, 9) + 6 * std::sin(time + static_cast<float>(i))}, 3,
                    0x9ff5d8c0);
}

void draw_rock(canvas *c, const carom::World &world, carom::Cell cell, Vec2 at) {
    const auto is_open = [&](int right, int down) {
        return world.get_tile({cell.column + right, cell.row + down}).value() != TileKind::solid;
    };
    const float grain = noise(cell.column, cell.row);
    canvas_rect(c, at.x, at.y, TILE, TILE, ROCK);
    canvas_rect(c, at.x + 9 * grain, at.y + 3 + 9 * noise(cell.row, cell.column), 3 + 4 * grain, 3, ROCK_DARK);
    if (is_open(-1, 0))
        canvas_rect(c, at.x, at.y, 1.5f, TILE, ROCK_EDGE);
    if (is_open(1, 0))
        canvas_rect(c, at.x + TILE - 1.5f, at.y, 1.5f, TILE, ROCK_EDGE);
    if (is_open(0, 1))
        canvas_rect(c, at.x, at.y + TILE - 1.5f, TILE, 1.5f, ROCK_EDGE);
    if (world.is_solid(at + Vec2{8, -1}).value()) {
        // This hides the edge of a hill that stands on it.
        canvas_rect(c, at.x, at.y - 2, TILE, 2, ROCK);
    } else if (world.get_tile({cell.column, cell.row - 1}).value() != TileKind::hazard) {
        canvas_rect(c, at.x, at.y, TILE, 3, MOSS);
        canvas_rect(c, at.x + 10 * grain, at.y + 3, 5, 2, MOSS);
        canvas_rect(c, at.x + 14 - 13 * grain, at.y - 3 * grain, 1, 3 * grain, MOSS);
    }
}

void draw_tile(canvas *c, const carom::World &world, carom::Cell cell, float time) {
    const Vec2 at = Vec2{static_cast<float>(cell.column), static_cast<float>(cell.row)} * TILE;
    const TileKind kind = world.get_tile(cell).value();
    if (kind == TileKind::solid) {
        draw_rock(c, world, cell, at);
    } else if (kind == TileKind::one_way) {
        canvas_rect(c, at.x, at.y, TILE, 5, 0x7d5234ff);
        canvas_rect(c, at.x, at.y, TILE - 1, 3, WOOD);
    } else if (kind == TileKind::hazard) {
        const float swell = 3 + std::sin(3 * time + at.x / 9);
        canvas_glow(c, at + Vec2{8, 6}, 34, 0xff6a2a70);
        canvas_rect(c, at.x, at.y + swell, TILE, TILE - swell, 0xf2542dff);
        canvas_rect(c, at.x, at.y + swell, TILE, 2.5f, GOLD);
    }
}

void draw_level(canvas *c, const carom::World &world, Vec2 camera, float time) {
    const carom::LevelView level(world.get_def().value().level);
    const carom_level_info &info = *level.info().value();
    for (uint32_t id = 0; id < info.static_count; id++) {
        const carom::StaticDef part = level.get_static(carom::StaticId{id}).value();
        const bool is_ground = *info.labels[id].type_name == '\0';
        canvas_shape(c, part.shape, part.pose, ROCK, is_ground ? MOSS : ROCK_EDGE, is_ground ? 3 : 1.5f);
    }
    const carom::Cell first = {static_cast<int>(camera.x / TILE), static_cast<int>(camera.y / TILE)};
    for (int row = 0; row < 24; row++)
        for (int column = 0; column < 41; column++)
            draw_tile(c, world, {first.column + column, first.row + row}, time);
}

void draw_eyes(canvas *c, Vec2 at, float look) {
    for (const float side : {-2.6f, 2.6f}) {
        canvas_disc(c, at + Vec2{side + look, 0}, 2.2f, WHITE);
        canvas_disc(c, at + Vec2{side + 1.4f * look, 0.2f}, 1.1f, INK);
    }
}

void draw_body(canvas *c, const carom::State &body, const Hero &hero, float time) {
    const Vec2 at = body.at;
    if (body.user == COIN) {
        const float spin = 2.5f * std::abs(std::sin(2 * time + at.x));
        canvas_glow(c, at, 14, 0xffd24d80);
        canvas_line(c, at - Vec2{0, spin}, at + Vec2{0, spin}, 5 - spin, 0xe09a28ff);
        canvas_line(c, at - Vec2{0.4f, spin}, at + Vec2{-0.4f, spin}, 3.8f - spin, GOLD);
    } else if (body.user == SLIME) {
        canvas_glow(c, at, 22, 0xd45cf070);
        canvas_disc(c, at + Vec2{0, std::sin(8 * time) - 2}, 6.5f, 0xd45cf0ff);
        canvas_line(c, at + Vec2{-5, 2}, at + Vec2{5, 2}, 3.5f, 0xd45cf0ff);
        draw_eyes(c, at - Vec2{0, 2}, 0);
    } else if (body.user == LIFT) {
        for (const float side : {-15.0f, 15.0f})
            canvas_glow(c, at + Vec2{side, 6}, 13, 0x45e0f5ff);
        canvas_line(c, at - Vec2{20, 0}, at + Vec2{20, 0}, 4, 0xaebbdcff);
        canvas_rect(c, at.x - 18, at.y - 0.5f, 36, 2, 0x2a86b8ff);
    } else if (body.user == BELT) {
        canvas_line(c, at - Vec2{45, 0}, at + Vec2{45, 0}, 3.5f, 0x8f97c8ff);
        for (int slat = 0; slat < 11; slat++)
            canvas_disc(c, at + Vec2{8 * static_cast<float>(slat) + std::fmod(45 * time, 8.0f) - 44, 0}, 1.8f, INK);
    } else if (body.user == CRATE) {
        canvas_shape(c, carom_box(14, 14), {at, 0}, 0x7d5234ff, WOOD, 2);
        canvas_line(c, at + Vec2{-6, 6}, at + Vec2{6, -6}, 1, WOOD);
    } else if (body.user == BEETLE) {
        for (const float leg : {-7.0f, 0.0f, 7.0f})
            canvas_line(c, at + Vec2{leg, 0}, at + Vec2{leg + 2 * std::sin(10 * time + leg), 4.5f}, 1, 0xaebbdcff);
        canvas_line(c, at + Vec2{-7, -1.5f}, at + Vec2{7, -1.5f}, 4, 0x3f8fe0ff);
        draw_eyes(c, at - Vec2{0, 1.5f}, 0);
    } else if (body.user == HERO) {
        const bool is_mine = body.body == hero.state.body;
        const float pace = is_mine ? hero.velocity.x : 0, stride = pace * std::sin(16 * time);
        canvas_glow(c, at, 48, 0xffe9c040);
        canvas_line(c, at - Vec2{0, 2.5f}, at + Vec2{0, 0.5f}, 6, is_mine ? 0xff8a5cff : 0x6cb8ffff);
        for (const float side : {-1.0f, 1.0f})
            canvas_disc(c, at + Vec2{side * (2.5f + stride), 6}, 2, WHITE);
        draw_eyes(c, at - Vec2{0, 3}, pace / 2);
    }
}

} // namespace

void draw(canvas *c, const carom::World &world, const Hero &hero, int frame, const char *status) {
    const Vec2 far_corner = carom::LevelView(world.get_def().value().level).info().value()->bounds.bottom_right - VIEW;
    const Vec2 wanted = hero.state.at - VIEW * 0.5f;
    const Vec2 camera = {std::max(0.0f, std::min(wanted.x, far_corner.x)),
                         std::max(0.0f, std::min(wanted.y, far_corner.y))};
    const float time = static_cast<float>(frame) / 60;

    draw_backdrop(c, camera, time);
    canvas_look(c, camera, ZOOM);
    draw_level(c, world, camera, time);
    carom::Buffer buffer = carom::Buffer::create().value();
    for (const carom::Body body : world.bodies(buffer).value()) {
        // Online, a body may go out of sight at any moment.
        auto state = world.get(body);
        if (state.ok())
            draw_body(c, state.value(), hero, time);
    }

    canvas_look(c, {0, 0}, ZOOM);
    canvas_rect(c, 0, 0, VIEW.x, 26, 0x0a0a1af0);
    canvas_disc(c, {16, 13}, 5.5f, GOLD);
    canvas_text(c, 28, 8, 2, std::to_string(hero.coins).c_str(), WHITE);
    canvas_text(c, 196, 9.5f, 4.0f / 3, "ARROWS RUN     SPACE JUMPS     DOWN DROPS", 0x8f97c8ff);
    canvas_text(c, 540, 9.5f, 4.0f / 3, status, MOSS);
}
