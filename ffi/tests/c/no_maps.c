// For a library built with CAROM_MAPS=OFF. The standard input is builtin:caverns, baked.
#include "check.h"

int main(void) {
    carom_level *level;
    carom_rooms *rooms;
    FAILS(CAROM_UNREADABLE, "CAROM_MAPS=OFF", carom_level_load("builtin:caverns", NULL, &level));
    FAILS(CAROM_UNREADABLE, "CAROM_MAPS=OFF", carom_rooms_load("builtin:caverns", NULL, &rooms));

    static uint8_t file[1 << 16];
    const carom_bytes baked = {file, fread(file, 1, sizeof file, stdin)};
    OK(carom_level_load_baked(baked, &level));

    carom_world *world;
    carom_world_def def = carom_default_world_def();
    def.level = level;
    OK(carom_world_new(&def, &world));
    carom_body_def hero = body_def(carom_box(12, 14), 0, 0, CAROM_RESPONSE_WALK);
    hero.start = CAROM_START_AT_MARKER;
    const carom_body body = add(world, hero);
    OK(carom_world_move(world, body, carom_by(0, 1000)));
    step(world);
    CHECK((state_of(world, body).flags & CAROM_GROUNDED) != 0);
    carom_world_free(world);
    carom_level_free(level);
    return 0;
}
