// Building, loading and reading levels. It runs from the root of the repository.
#include "check.h"

static const char MAP[] = "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>"
                          "<tileset firstgid='1' source='../art/set.tsx'/>"
                          "<layer name='Lava' width='2' height='1'><data encoding='csv'>0,1</data></layer></map>";
static const char TILESET[] = "<tileset name='set' tilewidth='8' tileheight='8' tilecount='1' columns='1'/>";
static const char RULES[] = "[[rule]]\nfrom = 'tiles'\nkind = 'lava'\nlayers = ['Lava']";

static const carom_level_info *info_of(const carom_level *level) {
    const carom_level_info *info;
    OK(carom_level_get_info(level, &info));
    return info;
}

static carom_world *world_on(const carom_level *level) {
    carom_world *world;
    carom_world_def def = carom_default_world_def();
    def.level = level;
    OK(carom_world_new(&def, &world));
    return world;
}

static void built_from_kinds_and_statics(void) {
    const carom_vec2 slope[] = {{1, 0}, {1, 1}, {0, 1}}, line[] = {{0, 0}, {9, 0}};
    carom_kind_def kinds[] = {carom_default_kind_def(), carom_default_kind_def()}, kind = carom_default_kind_def();
    kinds[0].name = "water", kinds[0].blocking = CAROM_TRIGGER;
    kinds[1].name = "ramp", kinds[1].outline = slope, kinds[1].outline_count = 3;
    carom_static_def statics[] = {carom_default_static_def(), carom_default_static_def()}, part = statics[0];
    statics[0].shape = carom_box(4, 4), statics[0].pose.at = carom_v(50, 0);
    statics[1].shape = carom_chain(line, 2), statics[1].user = 5, statics[1].blocking = CAROM_ONE_WAY;
    carom_level_def def = carom_default_level_def();
    def.columns = 2, def.rows = 2, def.origin = carom_v(-32, 0), def.cells = (uint8_t[]){0, 1, 2, 0};
    def.kinds = kinds, def.kind_count = 2, def.statics = statics, def.static_count = 2;

    carom_level *level;
    OK(carom_level_new(&def, &level));
    CHECK(info_of(level)->kind_count == 3 && info_of(level)->origin.x == -32 && info_of(level)->static_count == 2);
    OK(carom_level_get_kind(level, 2, &kind));
    CHECK(strcmp(kind.name, "ramp") == 0 && kind.outline_count == 3);
    OK(carom_level_get_static(level, 1, &part));
    CHECK(part.shape.kind == CAROM_SHAPE_CHAIN && part.user == 5 && part.blocking == CAROM_ONE_WAY);
    FAILS(CAROM_OUT_OF_RANGE, "no static 2", carom_level_get_static(level, 2, &part));

    carom_world *world = world_on(level);
    bool yes;
    OK(carom_world_is_solid(world, NULL, carom_v(-18, 30), &yes));
    CHECK(yes);
    OK(carom_world_switch_static(world, 0, false));
    OK(carom_world_is_solid(world, NULL, carom_v(50, 0), &yes));
    CHECK(!yes);
    OK(carom_world_switch_static_many(world, (uint32_t[]){0}, (bool[]){true}, 1));
    OK(carom_world_static_is_on(world, 0, &yes));
    CHECK(yes);
    carom_world_free(world);
    carom_level_free(level);
}

static void loaded_extended_and_baked(void) {
    carom_level *level, *larger, *again;
    carom_buffer *buffer = new_buffer();
    carom_bytes baked;
    OK(carom_level_load("levels/maps/caverns.tmx", NULL, &level));
    const carom_level_info *info = info_of(level);
    CHECK(info->columns == 80 && strcmp(info->markers[0].label.name, "player") == 0);
    CHECK(strcmp(info->labels[0].name, "west hill") == 0 && info->labels[0].id == 1 && info->warning_count == 0);

    OK(carom_level_bake(level, buffer, &baked));
    OK(carom_level_load_baked(baked, &again));
    CHECK(info_of(again)->hash == info->hash && info_of(again)->marker_count == info->marker_count);

    carom_static_def door = carom_default_static_def();
    carom_level_def def = carom_default_level_def();
    door.shape = carom_box(4, 4);
    def.base = level, def.statics = &door, def.static_count = 1;
    OK(carom_level_new(&def, &larger));
    CHECK(info_of(larger)->static_count == info->static_count + 1 &&
          *info_of(larger)->labels[info->static_count].name == 0);

    carom_world *world = world_on(larger);
    carom_body_def tall = body_def(carom_box(8, 40), 0, 0, CAROM_RESPONSE_WALK);
    tall.start = CAROM_START_AT_MARKER;
    CHECK(state_of(world, add(world, tall)).at.y == 444);
    tall.marker = "Hall";
    CHECK(state_of(world, add(world, tall)).at.y == 448);

    carom_world_free(world);
    carom_level_free(level), carom_level_free(larger), carom_level_free(again);
    carom_buffer_free(buffer);
}

static bool read_archive(const char *path, carom_bytes *contents, void *reads) {
    const char *text = strcmp(path, "maps/a.tmx") == 0 ? MAP : strcmp(path, "art/set.tsx") == 0 ? TILESET : "";
    *contents = (carom_bytes){(const uint8_t *)text, strlen(text)};
    ++*(int *)reads;
    return *text != 0;
}

static void loaded_from_an_archive_with_rules(void) {
    int reads = 0;
    carom_level *level;
    carom_kind_def kind = carom_default_kind_def();
    carom_load_def def = carom_default_load_def();
    def.read = read_archive, def.user = &reads;
    FAILS(CAROM_BAD_DATA, "Lava", carom_level_load("maps/a.tmx", &def, &level));
    FAILS(CAROM_UNREADABLE, "maps/b.tmx", carom_level_load("maps/b.tmx", &def, &level));

    def.rules = RULES, def.bytes = (carom_bytes){(const uint8_t *)MAP, strlen(MAP)};
    OK(carom_level_load("maps/c.tmx", &def, &level));
    OK(carom_level_get_kind(level, (uint8_t)(info_of(level)->kind_count - 1), &kind));
    CHECK(strcmp(kind.name, "lava") == 0 && reads == 4);
    carom_level_free(level);

    def.max_bytes = 10;
    FAILS(CAROM_OUT_OF_RANGE, "limit", carom_level_load("maps/c.tmx", &def, &level));
}

static bool read_world(const char *path, carom_bytes *contents, void *reads) {
    static const char WORLD[] =
        "{\"maps\": [{\"fileName\": \"a.tmx\"}, {\"fileName\": \"a.tmx\", \"x\": 16, \"y\": 8}]}";
    if (strcmp(path, "maps/land.world") != 0) {
        return read_archive(path, contents, reads);
    }
    *contents = (carom_bytes){(const uint8_t *)WORLD, strlen(WORLD)};
    return true;
}

static void loaded_as_rooms_in_metres_with_y_up(void) {
    int reads = 0;
    carom_rooms *rooms;
    const carom_rooms_info *info;
    carom_load_def def = carom_default_load_def();
    def.read = read_world, def.user = &reads, def.rules = "[[rule]]\nkind = 'solid'\n[[rule]]\nskip = true";
    def.scale = -1, def.y_up = 1;
    FAILS(CAROM_OUT_OF_RANGE, "scale", carom_rooms_load("maps/land.world", &def, &rooms));
    def.scale = 0.125f;
    OK(carom_rooms_load("maps/land.world", &def, &rooms));
    OK(carom_rooms_get_info(rooms, &info));
    CHECK(info->room_count == 2 && info->warning_count == 1 && strstr(info->warnings[0], "rule 2") != NULL);

    const carom_room *room = &info->rooms[1];
    CHECK(strcmp(room->name, "a") == 0 && strcmp(room->id, "a.tmx") == 0 && room->depth == 0);
    CHECK(room->offset.x == 2 && room->offset.y == -1 && room->neighbour_count == 1 && room->neighbours[0] == 0);
    CHECK(info_of(room->level)->cell_size.x == 1 && info_of(room->level)->origin.y == -1);

    carom_world *world = world_on(room->level);
    carom_rooms_free(rooms);
    bool yes;
    OK(carom_world_is_solid(world, NULL, carom_v(1.5f, -0.5f), &yes));
    CHECK(yes);
    carom_world_free(world);
}

int main(void) {
    built_from_kinds_and_statics();
    loaded_extended_and_baked();
    loaded_from_an_archive_with_rules();
    loaded_as_rooms_in_metres_with_y_up();
    CHECK(carom_allocated_bytes() < 4096);
    return 0;
}
