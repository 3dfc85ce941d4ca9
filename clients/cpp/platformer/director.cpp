#include <algorithm>
#include <cmath>

#include "game.hpp"

namespace {
constexpr carom::Vec2 HOME = {176, 464}, LIFT_BOTTOM = {640, 488};
constexpr carom::Vec2 BEETLE_HOME = {952, 426}, CRATE_HOME = {1020, 440}, BELT_CENTRE = {1150, 481};
constexpr carom::Vec2 COINS[] = {{248, 446},  {280, 431}, {320, 426}, {360, 433}, {396, 448},  {528, 420}, {548, 412},
                                 {568, 424},  {640, 420}, {640, 380}, {680, 322}, {752, 370},  {800, 418}, {952, 418},
                                 {1020, 434}, {560, 370}, {384, 322}, {456, 274}, {256, 226},  {656, 130}, {656, 82},
                                 {872, 274},  {928, 322}, {104, 418}, {128, 370}, {1008, 178}, {352, 610}, {928, 610}};
constexpr carom::Vec2 SLIMES[] = {{830, 474}, {290, 282}, {600, 666}};
constexpr float LIFT_RISE = 154, LIFT_RADIANS_A_FRAME = 0.02f, CRAWL_SPEED = 0.5f;
/// In pixels a second.
constexpr carom::Vec2 BELT_VELOCITY = {45, 0};

float lift_height(int frame) {
    return LIFT_RISE * (1 - std::cos(static_cast<float>(frame) * LIFT_RADIANS_A_FRAME)) / 2;
}
} // namespace

Director::Director(carom::World &world) : world_(world) {
    // A room on a server may still hold what an earlier game left there.
    for (const carom::Body body : world_.bodies(buffer_).value()) {
        auto state = world_.get(body);
        if (state.ok() && state.value().user >= COIN)
            take_away(body);
    }
    lift_ = add(LIFT, carom_box(48, 8), LIFT_BOTTOM, CAROM_RESPONSE_SOLID);
    add(BELT, carom_box(96, 6), BELT_CENTRE, CAROM_RESPONSE_SOLID);
    crate_ = add(CRATE, carom_box(16, 16), CRATE_HOME, CAROM_RESPONSE_WALK);
    beetle_ = {add(BEETLE, carom_box(22, 11), BEETLE_HOME, CAROM_RESPONSE_WALK), 1};
    for (const carom::Vec2 at : COINS)
        add(COIN, carom_circle(5), at, CAROM_RESPONSE_PASS);
    for (const carom::Vec2 at : SLIMES)
        slimes_.push_back({add(SLIME, carom_box(16, 11), at, CAROM_RESPONSE_WALK), 1});
}

carom::Body Director::add(Tag tag, carom::Shape shape, carom::Vec2 at, carom_response response) {
    carom::BodyDef def;
    def.user = tag;
    def.shape = shape;
    def.pose.at = at;
    def.response = response;
    def.flags = tag == LIFT ? CAROM_BODY_ONE_WAY : 0;
    def.layer = tag == CRATE ? CRATES : tag == BEETLE ? BEETLES : OTHERS;
    if (tag == BELT)
        def.surface_velocity = BELT_VELOCITY;
    if (tag == CRATE)
        def.step_up = def.snap = 3;
    return or_exit(world_.add(def));
}

void Director::act() {
    frame_++;
    or_exit(world_.move_by(lift_, {0, lift_height(frame_ - 1) - lift_height(frame_)}));
    or_exit(world_.move_by(crate_, {0, 2}));
    crawl(beetle_);
    for (Crawler &slime : slimes_)
        crawl(slime);
}

// It turns back where the ground ahead is anything but plain floor.
void Director::crawl(Crawler &crawler) {
    const carom::Vec2 ahead = world_.get(crawler.body).value().at + carom::Vec2{crawler.heading * 12, 0};
    if (world_.is_solid(ahead).value() || !world_.is_solid(ahead + carom::Vec2{0, 9}).value())
        crawler.heading = -crawler.heading;
    or_exit(world_.move_by(crawler.body, {crawler.heading * CRAWL_SPEED, 2}));
}

void Director::react(const carom::Events &events) {
    for (const carom::Contact &contact : events.entered) {
        if (const auto pair = between(contact, HERO, COIN))
            take_away(pair->second);
        if (const auto pair = between(contact, FOOT, SLIME))
            take_away(pair->second);
        if (contact.a_user == FOOT && carom::as_tile(contact.b) == carom::TileKind::hazard) {
            auto foot = world_.get_body_def(contact.a, buffer_);
            if (foot.ok())
                send_home(foot.value().anchor);
        }
    }
    // Only a slime that was not trodden on hurts.
    for (const carom::Contact &contact : events.entered)
        if (const auto pair = between(contact, HERO, SLIME))
            if (std::any_of(slimes_.begin(), slimes_.end(), [&](Crawler s) { return s.body == pair->second; }))
                send_home(pair->first);
}

// Two feet can tread on one slime in the same step, so it may be gone already.
void Director::take_away(carom::Body body) {
    slimes_.erase(std::remove_if(slimes_.begin(), slimes_.end(), [&](Crawler s) { return s.body == body; }),
                  slimes_.end());
    if (world_.contains(body).value())
        or_exit(world_.remove(body));
}

void Director::send_home(carom::Body hero) { or_exit(world_.place(hero, HOME)); }
