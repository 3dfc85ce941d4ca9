// carom.hpp, built without exceptions or RTTI.
#include <array>
#include <carom.hpp>
#include <unordered_set>
#include <vector>

#include "check.h"

static_assert(!std::is_copy_constructible_v<carom::World> && std::is_nothrow_move_constructible_v<carom::World>);
static_assert(!std::is_convertible_v<carom::StaticId, carom::Body> && !std::is_convertible_v<int, carom::TileKind>);
static_assert(!std::is_constructible_v<bool, carom::Result<bool>>);
static_assert(sizeof(carom::BodyDef) == sizeof(carom_body_def));

static void steps(carom::World &world) {
    std::vector<carom::BodyDef> defs(2);
    defs[0].shape = defs[1].shape = carom_box(8, 8);
    defs[0].pose.at = {60, 44};
    defs[1].pose.at = {120, 44};
    std::array<carom::Body, 2> bodies{};
    world.add_many(defs, bodies.data()).or_abort();
    const carom::Move moves[] = {carom_by(28, 0), carom_by(-28, 0)};
    world.move_many(bodies, moves).or_abort();

    std::unordered_set<carom::Body> met;
    int burnt = 0;
    for (const carom::Contact &contact : world.step().value().entered) {
        burnt += carom::as_tile(contact.b) == carom::TileKind::hazard;
        if (const auto other = carom::as_body(contact.b))
            met.insert({contact.a, *other});
    }
    CHECK(burnt == 2 && met == std::unordered_set<carom::Body>(bodies.begin(), bodies.end()));
    CHECK(world.move_many(bodies, {moves, 1}).code() == CAROM_BAD_ARGUMENT);

    world.remove(bodies[0]).or_abort();
    const carom::Result<carom::State> gone = world.get(bodies[0]);
    CHECK(gone.code() == CAROM_STALE_HANDLE && strstr(gone.message(), "stale") != nullptr);
}

static void rooms() {
    const carom::Rooms rooms = carom::Rooms::load("builtin:caverns").value();
    const carom_rooms_info *info = rooms.info().value();
    CHECK(info->room_count == 1 && carom::LevelView(info->rooms[0].level).info().value()->columns == 80);
}

static void chunks(carom::World &world) {
    carom::Buffer buffer = carom::Buffer::create().value();
    const carom::Chunk chunk = world.add_chunk(carom::Level(new_room()).view(), {0, 64}).value();
    CHECK(world.get_tile({5, 6}).value() == world.find_kind("hazard").value());
    CHECK(world.chunks(buffer).value().size() == 1 && world.get_chunk_level(chunk).value().c() != nullptr);
    carom::StaticDef pebble;
    pebble.shape = carom_box(4, 4);
    world.remove_static(world.add_static(pebble).value()).or_abort();
    world.remove_chunk(chunk).or_abort();
    CHECK(!world.migrate(world.save(buffer).value(), buffer).value().level_changed);
}

static void queries(const carom::World &world) {
    carom::Buffer buffer = carom::Buffer::create().value();
    const carom_ray rays[] = {{{0, 4}, {9, 4}}, {{0, 44}, {160, 44}}};
    const auto hits = world.rays(rays, CAROM_WANT_ALL, buffer).value();
    CHECK(hits.size() == 2 && hits.of_query(0).empty() && hits.of_query(1)[1].b.cell.column == 9);
    CHECK(!world.ray(rays[0].from, rays[0].to).value() && world.ray(rays[1].from, rays[1].to).value());
    CHECK(!world.ray({NAN, 0}, {0, 0}).ok());
    CHECK(world.bodies(buffer).value().size() == 1 && world.get_tile({1, 1}).value() == carom::TileKind::one_way);

    const carom::Prepared square = carom::Prepared::create(carom_box(10, 10)).value();
    const auto impact = carom::impact(carom_at(carom_circle(2), -17, 0), {20, 0}, carom_at(square.shape(), 0, 0));
    CHECK(impact.value().has_value() && impact.value()->t == 0.5f);
}

static void rolls_back(carom::World &world) {
    carom::Buffer buffer = carom::Buffer::create().value();
    const uint64_t hash = world.hash().value();
    const carom::Snapshot taken = world.snapshot().value();
    const carom::Snapshot read = carom::Snapshot::from_bytes(taken.to_bytes(buffer).value()).value();
    CHECK(world.step().value().tick == read.tick().value() + 1);
    world.restore_snapshot(taken).or_abort();
    CHECK(world.hash().value() == hash);
}

static void float_mode() {
    std::fesetround(FE_UPWARD);
    {
        const carom::DefaultFloatMode mode;
        CHECK(carom::verify_library().ok());
    }
    CHECK(carom::verify_library().code() == CAROM_FLOAT_MODE);
    std::fesetround(FE_TONEAREST);
}

int main() {
    rooms();
    {
        carom::World world(new_world());
        steps(world);
        chunks(world);
        queries(world);
        rolls_back(world);
        float_mode();
    }
    CHECK(carom_allocated_bytes() == 0);
}
