// A platformer in two halves. The Hero is what a player runs, and the Director is the game's own rules.
// Offline they share a world; online each has a connection. Neither knows which it is.
#pragma once

#include <carom.hpp>
#include <vector>

#include "../../c/canvas.h"

/// Every body's user data.
enum Tag : uint64_t { HERO = 1, FOOT, COIN, SLIME, LIFT, BELT, CRATE, BEETLE };

/// The hero pushes crates, and is blocked by beetles. All else is on the first layer.
enum Layer : uint32_t { OTHERS = 1, CRATES = 2, BEETLES = 4 };

constexpr float GRAVITY = 0.35f, FASTEST_FALL = 8, FRAMES_A_SECOND = 60;

/// Ends the game with the message of a call that failed, as when the server has gone.
inline void or_exit(const carom::Status &status) {
    if (!status.ok()) {
        std::fprintf(stderr, "%s\n", status.message());
        std::exit(EXIT_FAILURE);
    }
}

template <class T> T or_exit(carom::Result<T> result) {
    or_exit(static_cast<const carom::Status &>(result));
    return std::move(result).value();
}

struct Controls {
    float run = 0;
    bool jump = false, drop = false;
};

/// If a contact is between bodies with these tags, those bodies in that order.
inline std::optional<std::pair<carom::Body, carom::Body>> between(const carom::Contact &contact, Tag first,
                                                                  Tag second) {
    const auto b = carom::as_body(contact.b);
    if (b && contact.a_user == first && contact.b.user == second)
        return {{contact.a, *b}};
    if (b && contact.a_user == second && contact.b.user == first)
        return {{*b, contact.a}};
    return std::nullopt;
}

class Hero {
  public:
    explicit Hero(carom::World &world);
    void act(Controls held);
    void react(const carom::Events &events);

    carom::State state{};
    carom::Vec2 velocity{};
    /// The tag of the body that it stands on, if it does.
    std::optional<Tag> standing_on;
    int coins = 0, stomps = 0;

  private:
    carom::World &world_;
    carom::Body feet_[2]{};
    /// The velocity of the ground that it last stood on, in pixels a frame.
    carom::Vec2 ground_velocity_{};
    int frames_in_air_ = 0;
    bool was_jumping_ = false;
};

class Director {
  public:
    explicit Director(carom::World &world);
    void act();
    void react(const carom::Events &events);

  private:
    struct Crawler {
        carom::Body body;
        float heading;
    };

    carom::Body add(Tag tag, carom::Shape shape, carom::Vec2 at, carom_response response);
    void crawl(Crawler &crawler);
    void take_away(carom::Body body);
    void send_home(carom::Body hero);

    carom::World &world_;
    carom::Buffer buffer_ = carom::Buffer::create().value();
    carom::Body lift_{}, crate_{};
    Crawler beetle_{};
    std::vector<Crawler> slimes_;
    int frame_ = 0;
};

void draw(canvas *c, const carom::World &world, const Hero &hero, int frame, const char *status);
