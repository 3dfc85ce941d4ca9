// Chunks, added statics and migration: offline, and given a server's address and hash, in a private room too.
#include "rooms.h"

static uint8_t tile_of(const carom_world *world, int32_t column, int32_t row) {
    uint8_t kind;
    OK(carom_world_get_tile(world, (carom_cell){column, row}, &kind));
    return kind;
}

/// Gives the hash that the world ends with. It starts as `new_world` makes it.
static uint64_t change_the_level(carom_world *world) {
    carom_buffer *buffer = new_buffer();
    carom_level *level;
    carom_chunk room, caves;
    level = new_room();
    FAILS(CAROM_BAD_COMMAND, "whole cells", carom_world_add_chunk(world, level, carom_v(-150, 0), &room));
    OK(carom_world_add_chunk(world, level, carom_v(-160, 0), &room));
    carom_level_free(level);
    CHECK(room.first_cell.column == -10 && tile_of(world, -5, 2) == 3);

    const carom_level_info *info;
    OK(carom_level_load("builtin:caverns", NULL, &level));
    OK(carom_world_add_chunk(world, level, carom_v(1600, 0), &caves));
    carom_level_free(level);
    OK(carom_world_get_chunk_level(world, caves.id, &level));
    OK(carom_level_get_info(level, &info));
    CHECK(info->marker_count > 0 && info->static_count == caves.static_count);
    carom_level_free(level);

    uint32_t id;
    uint8_t kind;
    carom_static_def mist = carom_default_static_def();
    mist.shape = carom_box(40, 40), mist.blocking = CAROM_TRIGGER, mist.user = 7;
    OK(carom_world_add_static(world, &mist, &id));
    add_box(world, 0, 8);
    CHECK(step(world)->entered[0].b.index == id);
    OK(carom_world_remove_static(world, id));
    CHECK(step(world)->exited[0].b.user == 7);
    OK(carom_world_find_kind(world, "one_way", &kind));
    OK(carom_world_set_tile(world, (carom_cell){9, 0}, kind));
    OK(carom_world_remove_chunk(world, caves.id));
    FAILS(CAROM_OUT_OF_RANGE, "no chunk", carom_world_remove_chunk(world, caves.id));

    carom_chunks chunks;
    OK(carom_world_chunks(world, buffer, &chunks));
    CHECK(chunks.count == 1 && chunks.items[0].id == room.id);

    // A world with no level of its own has no cell for the edit.
    carom_world *patched;
    carom_bytes saved;
    carom_migration report;
    const carom_world_def bare = carom_default_world_def();
    OK(carom_world_new(&bare, &patched));
    OK(carom_world_save(world, buffer, &saved));
    OK(carom_world_migrate(patched, saved, buffer, &report));
    CHECK(report.level_changed && report.dropped_tile_count == 1 && report.dropped_tiles[0].column == 9);
    CHECK(tile_of(patched, -5, 2) == 3);
    OK(carom_world_migrate(world, saved, buffer, &report));
    CHECK(!report.level_changed && report.dropped_tile_count == 0);

    const uint64_t hash = hash_of(world);
    carom_world_free(patched);
    carom_world_free(world);
    carom_buffer_free(buffer);
    return hash;
}

int main(int argc, char **argv) {
    CHECK(change_the_level(open_room(argc, argv)) == change_the_level(new_world()));
    return 0;
}
