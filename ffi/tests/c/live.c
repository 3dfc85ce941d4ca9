// A player and a backend in a live room on the default level, given the server's address and certificate hash.
#define _POSIX_C_SOURCE 200809L
#include "rooms.h"

#include <time.h>

enum { HERO = 1, COIN, BULLET };

/// A client, and what its steps have told it so far.
typedef struct {
    carom_world *world;
    carom_notice last[CAROM_NOTICE_DRAINING + 1];
    char text[128];
    int coin_enters, coin_exits;
} client;

static client player, backend;
static carom_body hero, coin;

static int coins_in(const carom_contact *contacts, size_t count) {
    int coins = 0;
    for (size_t i = 0; i < count; i++)
        coins += contacts[i].a_user == COIN || contacts[i].b.user == COIN;
    return coins;
}

static void poll(client *c) {
    const carom_events *events = step(c->world);
    c->coin_enters += coins_in(events->entered, events->entered_count);
    c->coin_exits += coins_in(events->exited, events->exited_count);
    for (size_t i = 0; i < events->notice_count; i++) {
        const carom_notice *notice = &events->notices[i];
        c->last[notice->kind] = *notice;
        if (notice->data.size > 0)
            snprintf(c->text, sizeof c->text, "%s", (const char *)notice->data.data);
    }
}

static void frame(void) {
    nanosleep(&(struct timespec){0, 16000000}, NULL);
    poll(&player);
    poll(&backend);
}

#define SOON(condition)                                                                                                \
    for (int frames = 0; !(condition); frame())                                                                        \
    check_at(frames++ < 4000, #condition, __FILE__, __LINE__)

static carom_session session_of(const client *c) {
    carom_session session;
    OK(carom_world_get_session(c->world, &session));
    return session;
}

static bool sees(const client *c, carom_body body) {
    bool contains;
    OK(carom_world_contains(c->world, body, &contains));
    return contains;
}

static void join(char **argv) {
    carom_connect_def def = server_in(argv);
    def.role = CAROM_ROLE_BACKEND;
    OK(carom_world_connect(&def, &backend.world));
    def.role = CAROM_ROLE_PLAYER, def.name = "Ada";
    OK(carom_world_connect(&def, &player.world));
    SOON(backend.last[CAROM_NOTICE_MEMBER_PRESENT].member == session_of(&player).member);
    CHECK(strcmp(backend.text, "Ada") == 0);

    carom_world_def room = carom_default_world_def();
    const carom_level_info *info;
    OK(carom_world_get_def(player.world, &room));
    OK(carom_level_get_info(room.level, &info));
    CHECK(room.rate == 60 && strcmp(info->labels[0].name, "west hill") == 0 && info->markers[0].at.x == 176);
}

static void moves_are_predicted(void) {
    // This one is out of the player's sight, so that the handles in its mirror differ from the server's.
    add_box(backend.world, 1200, 650);
    carom_body_def def = body_def(carom_circle(4), 200, 472, CAROM_RESPONSE_PASS);
    def.user = COIN;
    coin = add(backend.world, def);
    CHECK(state_of(backend.world, coin).at.x == 200);

    def = body_def(carom_box(12, 16), 0, 0, CAROM_RESPONSE_WALK);
    def.start = CAROM_START_AT_MARKER, def.marker = "player", def.user = HERO;
    hero = add(player.world, def);
    OK(carom_world_move(player.world, hero, carom_by(0, 20)));
    OK(carom_world_move(player.world, hero, carom_by(20, 1)));
    const carom_state predicted = state_of(player.world, hero);
    CHECK(predicted.at.x == 196 && predicted.at.y == 472 && (predicted.flags & CAROM_GROUNDED));

    SOON(player.coin_enters == 1 && backend.coin_enters == 1 && session_of(&player).moves_applied == 2);
    SOON(sees(&backend, hero) && state_of(backend.world, hero).at.x == 196);
    CHECK(session_of(&player).corrections == 0);
}

static void queries_use_the_servers_handles(void) {
    const carom_ray ray = {{160, 472}, {206, 472}};
    carom_buffer *buffer = new_buffer();
    carom_filter filter = carom_default_filter();
    carom_cast_hit hit;
    carom_cast_hits hits;
    filter.ignore = hero;
    OK(carom_world_ray(player.world, &filter, ray.from, ray.to, &hit));
    CHECK(carom_same_body(hit.b.body, coin));
    OK(carom_world_rays(player.world, NULL, &ray, 1, CAROM_WANT_ALL, buffer, &hits));
    CHECK(hits.count == 2 && carom_same_body(hits.items[0].b.body, hero) &&
          carom_same_body(hits.items[1].b.body, coin));
    carom_buffer_free(buffer);
}

static void the_backend_rules(void) {
    uint64_t hash;
    FAILS(CAROM_FORBIDDEN, "not this client's", carom_world_move(player.world, coin, carom_by(1, 0)));
    FAILS(CAROM_FORBIDDEN, "player", carom_world_hash(player.world, &hash));
    FAILS(CAROM_BAD_COMMAND, "server", carom_world_set_report(player.world, 0));
    FAILS(CAROM_FORBIDDEN, "`place`", carom_world_place(player.world, hero, carom_v(300, 300)));
    FAILS(CAROM_FORBIDDEN, "`set_tile`", carom_world_set_tile(player.world, (carom_cell){1, 1}, 0));
    FAILS(CAROM_FORBIDDEN, "`give`", carom_world_give(player.world, hero, 0));
    FAILS(CAROM_FORBIDDEN, "`send`", carom_world_send(player.world, CAROM_TO_EVERYONE, (carom_bytes){NULL, 0}));
    FAILS(CAROM_FORBIDDEN, "`kick`", carom_world_kick(player.world, 1, NULL));
    FAILS(CAROM_FORBIDDEN, "`close`", carom_world_close_room(player.world, "mutiny"));
    OK(carom_world_ban(backend.world, "mallory", 60, "cheating"));
    OK(carom_world_remove(player.world, coin));
    OK(carom_world_switch_static(backend.world, 999999, false));
    SOON(player.last[CAROM_NOTICE_REFUSED].status == CAROM_FORBIDDEN);
    SOON(backend.last[CAROM_NOTICE_REFUSED].status == CAROM_OUT_OF_RANGE);
    CHECK(strstr(player.text, "`remove`") && strstr(backend.text, "`switch`"));

    OK(carom_world_send(player.world, CAROM_TO_BACKENDS, (carom_bytes){(const uint8_t *)"mine", 4}));
    SOON(backend.last[CAROM_NOTICE_MESSAGE].member == session_of(&player).member);
    CHECK(strcmp(backend.text, "mine") == 0);
    OK(carom_world_give(backend.world, coin, session_of(&player).member));
    SOON(carom_world_move(player.world, coin, carom_by(0, 0)) == CAROM_OK);
    OK(carom_world_remove(backend.world, coin));
    SOON(player.coin_exits == 1 && !sees(&player, coin));
    CHECK(player.coin_enters == 1);

    carom_body_def def = body_def(carom_circle(1), 0, 0, CAROM_RESPONSE_STOP);
    def.start = CAROM_START_AT_ANCHOR, def.anchor = hero, def.user = BULLET;
    OK(carom_world_add_later(player.world, &def));
    SOON(player.last[CAROM_NOTICE_ADDED].user == BULLET);
    CHECK(state_of(player.world, player.last[CAROM_NOTICE_ADDED].body).at.x == 196);
}

/// On a busy machine the time may have left the history before the query arrives, and then it is asked again.
static bool sees_the_hero_in_the_past(void) {
    carom_filter filter = carom_default_filter();
    carom_cast_hit hit;
    filter.flags = CAROM_FILTER_PAST, filter.time = session_of(&player).view_time;
    return carom_world_ray(backend.world, &filter, carom_v(160, 472), carom_v(206, 472), &hit) == CAROM_OK &&
           carom_same_body(hit.b.body, hero);
}

static uint32_t owner_of(const client *c, carom_body body) {
    uint32_t member;
    OK(carom_world_get_owner(c->world, body, &member));
    return member;
}

static void owners_triggers_and_bullets(void) {
    const uint32_t member = session_of(&player).member;
    const carom_body far = add_box(backend.world, 1200, 600);
    CHECK(owner_of(&backend, hero) == member && owner_of(&backend, far) == 0 && !sees(&player, far));
    OK(carom_world_see_from(backend.world, member, &far, 1));
    SOON(sees(&player, far));
    FAILS(CAROM_FORBIDDEN, "launch", carom_world_launch(player.world, hero, 500));
    FAILS(CAROM_FORBIDDEN, "exempt", carom_world_exempt(player.world, hero, true));

    carom_buffer *buffer = new_buffer();
    carom_triggers triggers;
    OK(carom_world_set_tile(backend.world, (carom_cell){12, 29}, CAROM_TILE_HAZARD));
    SOON(carom_world_get_triggers(player.world, hero, buffer, &triggers) == CAROM_OK && triggers.count == 1);
    CHECK(triggers.items[0].b.index == CAROM_TILE_HAZARD);
    carom_buffer_free(buffer);

    // On a busy machine the view time may have left the history, and then it fires again.
    carom_body_def def = body_def(carom_circle(1), 0, 0, CAROM_RESPONSE_STOP);
    FAILS(CAROM_BAD_ARGUMENT, "ANCHOR", carom_world_fire(player.world, &def, carom_v(0, 60)));
    def.start = CAROM_START_AT_ANCHOR, def.anchor = hero, def.user = BULLET + 1;
    SOON(player.last[CAROM_NOTICE_ADDED].user == def.user || carom_world_fire(player.world, &def, carom_v(0, 60)));
    SOON(state_of(player.world, player.last[CAROM_NOTICE_ADDED].body).at.y == 479);
}

static void a_hero_rides_a_lift_under_lag(char **argv) {
    carom_connect_def server = server_in(argv);
    server.simulated_round_trip_ms = 120, server.simulated_loss = 0.03;
    carom_world_free(player.world);
    OK(carom_world_connect(&server, &player.world));
    CHECK(session_of(&player).round_trip_ms >= 120);

    carom_body_def def = body_def(carom_box(12, 16), 0, 0, CAROM_RESPONSE_WALK);
    def.start = CAROM_START_AT_MARKER, def.marker = "player";
    hero = add(player.world, def);
    const carom_body lift = add(backend.world, body_def(carom_box(40, 4), 176, 474, CAROM_RESPONSE_SOLID));
    const carom_waypoint points[] = {{{176, 434}, 0, 40}, {{176, 474}, 0, 40}};
    OK(carom_world_set_path(backend.world, lift, points, COUNT(points), true));
    SOON(sees(&player, lift) && state_of(player.world, lift).at.y < 450);
    for (int frames = 0; frames < 60; frames++, frame()) {
        OK(carom_world_move(player.world, hero, carom_by(0, 1)));
        CHECK(state_of(player.world, hero).flags & CAROM_GROUNDED);
    }
    carom_corrections corrections;
    OK(carom_world_get_corrections(player.world, &corrections));
    CHECK(corrections.count == session_of(&player).corrections && corrections.largest_distance < 1);
}

static void the_player_moves_to_another_room(void) {
    OK(carom_world_move_to_room(player.world, "no spaces", NULL));
    SOON(player.last[CAROM_NOTICE_REFUSED].status != CAROM_OK && strstr(player.text, "`move_to_room`"));
    CHECK(sees(&player, hero));
    OK(carom_world_move_to_room(player.world, "next-door", NULL));
    SOON(player.last[CAROM_NOTICE_REJOINED].member != 0);
    SOON(!sees(&player, hero) && !sees(&backend, hero));
}

static void strangers_are_refused(char **argv) {
    carom_world *world = NULL;
    carom_connect_def def = server_in(argv);
    def.cert_sha256 = "00000000000000000000000000000000000000000000000000000000000000ff";
    FAILS(CAROM_FORBIDDEN, "certificate", carom_world_connect(&def, &world));
    def.cert_sha256 = "short";
    FAILS(CAROM_BAD_ARGUMENT, "hex", carom_world_connect(&def, &world));
    def.role = 3;
    FAILS(CAROM_BAD_ARGUMENT, "carom_role", carom_world_connect(&def, &world));
    CHECK(world == NULL);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    join(argv);
    moves_are_predicted();
    queries_use_the_servers_handles();
    the_backend_rules();
    SOON(sees_the_hero_in_the_past());
    owners_triggers_and_bullets();
    a_hero_rides_a_lift_under_lag(argv);
    the_player_moves_to_another_room();
    strangers_are_refused(argv);

    const carom_events *events;
    carom_world_free(player.world);
    player.world = new_world();
    SOON(backend.last[CAROM_NOTICE_MEMBER_LEFT].member != 0);

    // The test that runs this program shuts the server down when it reads this line.
    puts("drain");
    fflush(stdout);
    for (int frames = 0; carom_world_step(backend.world, &events) == CAROM_OK; frames++) {
        CHECK(frames < 4000);
        nanosleep(&(struct timespec){0, 16000000}, NULL);
    }
    FAILS(CAROM_DISCONNECTED, "", carom_world_remove(backend.world, hero));
    carom_world_free(player.world);
    carom_world_free(backend.world);
    return 0;
}
