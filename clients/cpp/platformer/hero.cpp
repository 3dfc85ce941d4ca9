#include <algorithm>

#include "game.hpp"

namespace {
constexpr float RUN_SPEED = 2.4f, GRIP = 0.3f, JUMP_SPEED = 6.4f, BOUNCE_SPEED = 5;
/// A jump still counts for this many frames after running off an edge.
constexpr int GRACE_FRAMES = 5;
} // namespace

Hero::Hero(carom::World &world) : world_(world) {
    carom::BodyDef body;
    body.user = HERO;
    body.shape = carom_box(12, 16);
    body.start = CAROM_START_AT_MARKER;
    body.marker = "player";
    body.response = CAROM_RESPONSE_WALK;
    body.snap = 4;
    body.step_up = 3;
    body.push_mask = CRATES;
    body.block_mask = BEETLES;
    carom::Result<carom::Body> added = world_.add(body);
    if (added.code() == CAROM_FORBIDDEN) {
        std::fputs("The hero will pass through crates and beetles, unless the server is started with\n"
                   "  --set room.players.push_mask=2 --set room.players.block_mask=4\n",
                   stderr);
        body.push_mask = body.block_mask = 0;
        added = world_.add(body);
    }
    state = world_.get(or_exit(added)).value();

    // Two locators just under the soles tell what the hero treads on: lava, or a slime.
    for (int side : {0, 1}) {
        carom::BodyDef foot;
        foot.user = FOOT;
        foot.start = CAROM_START_ATTACHED;
        foot.anchor = state.body;
        foot.pose.at = {side == 0 ? -3.0f : 3.0f, 10};
        feet_[side] = or_exit(world_.add(foot));
    }
}

void Hero::act(Controls held) {
    // On the ground Carom carries the hero. In the air it keeps the speed of what it left.
    const float drift = frames_in_air_ > 0 ? ground_velocity_.x : 0;
    velocity.x += (held.run * RUN_SPEED - velocity.x) * GRIP;
    velocity.y = std::min(velocity.y + GRAVITY, FASTEST_FALL);
    if (held.jump && !was_jumping_ && frames_in_air_ < GRACE_FRAMES) {
        velocity.y = -JUMP_SPEED + std::min(ground_velocity_.y, 0.0f);
        frames_in_air_ = GRACE_FRAMES;
    } else if (!held.jump && was_jumping_ && velocity.y < 0) {
        velocity.y /= 2;
    }
    was_jumping_ = held.jump;

    // Online, moves are refused once the server has been silent for long, and the hero then stays where it is.
    const carom::Vec2 by = velocity + carom::Vec2{drift, 0};
    const carom::Status moved = world_.move(state.body, {by, 0, held.drop ? CAROM_MOVE_DROP : 0u});
    if (moved.code() != CAROM_BUSY)
        or_exit(moved);
}

void Hero::react(const carom::Events &events) {
    state = or_exit(world_.get(state.body));
    const carom_footing footing = or_exit(world_.get_footing(state.body));
    const bool has_landed = footing.grounded && velocity.y >= 0;
    standing_on = has_landed && carom::as_body(footing.ground) ? std::optional(Tag{footing.ground.user}) : std::nullopt;
    if (has_landed)
        ground_velocity_ = footing.velocity * (1 / FRAMES_A_SECOND);
    frames_in_air_ = has_landed ? 0 : frames_in_air_ + 1;
    if (has_landed || ((state.flags & CAROM_CEILING) != 0 && velocity.y < 0))
        velocity.y = 0;

    bool has_stomped = false;
    for (const carom::Contact &contact : events.entered) {
        if (const auto pair = between(contact, HERO, COIN))
            coins += pair->first == state.body ? 1 : 0;
        if (const auto pair = between(contact, FOOT, SLIME))
            has_stomped |= pair->first == feet_[0] || pair->first == feet_[1];
    }
    if (has_stomped) {
        velocity.y = -BOUNCE_SPEED;
        stomps++;
    }
}
