// A hero walks along a floor into a hazard. Build: cc hello.c $(pkg-config --cflags --libs carom)
#include <carom.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call) ((call) == CAROM_OK ? (void)0 : (fprintf(stderr, "%s\n", carom_last_error()), exit(1)))

int main(void) {
    carom_level *level;
    carom_level_def tiles = carom_default_level_def();
    tiles.text = "....\n..^.\n####";
    TRY(carom_level_new(&tiles, &level));

    carom_world *world;
    carom_world_def settings = carom_default_world_def();
    settings.level = level;
    TRY(carom_world_new(&settings, &world));

    carom_body hero;
    carom_body_def def = carom_default_body_def();
    def.shape = carom_box(12, 14);
    def.pose.at = carom_v(8, 25);
    def.response = CAROM_RESPONSE_WALK;
    TRY(carom_world_add(world, &def, &hero));

    const carom_events *events;
    TRY(carom_world_move(world, hero, carom_by(30, 2)));
    TRY(carom_world_step(world, &events));

    for (size_t i = 0; i < events->hit_count; i++)
        printf("hit a tile of kind %u\n", (unsigned)events->hits[i].b.index);
    for (size_t i = 0; i < events->entered_count; i++)
        printf("entered a tile of kind %u\n", (unsigned)events->entered[i].b.index);
    for (size_t i = 0; i < events->moved_count; i++)
        printf("moved to (%g, %g)\n", events->moved[i].at.x, events->moved[i].at.y);

    carom_world_free(world);
    carom_level_free(level);
}
