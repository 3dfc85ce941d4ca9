// The C side of c_api.rs: a game's frame, written against carom.h.
#include <carom.h>
#include <stdlib.h>

static void must(carom_status status) {
    if (status != CAROM_OK)
        abort();
}

carom_world *c_open(const carom_vec2 *centres, const carom_vec2 *half_sizes, size_t count, carom_body *bodies) {
    carom_world *world;
    carom_world_def settings = carom_default_world_def();
    settings.report = 0;
    must(carom_world_new(&settings, &world));
    for (size_t i = 0; i < count; i++) {
        carom_body_def def = carom_default_body_def();
        def.shape = carom_box(2 * half_sizes[i].x, 2 * half_sizes[i].y);
        def.pose.at = centres[i];
        def.user = i;
        must(carom_world_add(world, &def, &bodies[i]));
    }
    return world;
}

static uint64_t digest(const carom_contact *contacts, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += contacts[i].a_user * contacts[i].b.user;
    return sum;
}

uint64_t c_frame(carom_world *world, const carom_body *bodies, const carom_vec2 *centres, size_t count,
                 bool in_one_call) {
    const carom_events *events;
    if (in_one_call)
        must(carom_world_place_many(world, bodies, centres, count));
    else
        for (size_t i = 0; i < count; i++)
            must(carom_world_place(world, bodies[i], centres[i]));
    must(carom_world_step(world, &events));
    return digest(events->entered, events->entered_count) ^ digest(events->exited, events->exited_count) << 1;
}
