// Sets the game up offline or online, and runs the one loop that serves both.
#include <algorithm>
#include <cmath>
#include <string_view>

#include "game.hpp"

namespace {

constexpr const char *USAGE =
    R"(usage: platformer [--connect ADDRESS CERT_SHA256 [--guest]] [--script FRAMES [--screenshot FILE.bmp]]
  --connect  plays on a carom-server with the default level, and directs the game there
  --guest    joins a game that someone else directs
  --script   plays by itself with no window, and prints how it went
)";

struct Options {
    const char *address = nullptr, *cert_sha256 = nullptr, *screenshot = nullptr;
    bool is_guest = false;
    long script_frames = 0;
};

std::optional<Options> parse(int count, char **words) {
    Options options;
    for (int i = 1; i < count; i++) {
        const std::string_view flag = words[i];
        if (flag == "--connect" && i + 2 < count) {
            options.address = words[++i];
            options.cert_sha256 = words[++i];
        } else if (flag == "--guest" && options.address != nullptr) {
            options.is_guest = true;
        } else if (flag == "--script" && i + 1 < count) {
            options.script_frames = std::strtol(words[++i], nullptr, 10);
        } else if (flag == "--screenshot" && i + 1 < count && options.script_frames > 0) {
            options.screenshot = words[++i];
        } else {
            return std::nullopt;
        }
    }
    return options;
}

/// These are the only lines that differ between offline and online.
carom::World open_world(const Options &options, [[maybe_unused]] bool is_backend) {
    if (options.address == nullptr) {
        const carom::Level level = or_exit(carom::Level::load("builtin:caverns"));
        carom::WorldDef def;
        def.level = level.c();
        return or_exit(carom::World::create(def));
    }
#ifdef CAROM_NET
    carom::ConnectDef def;
    def.address = options.address;
    def.cert_sha256 = options.cert_sha256;
    def.role = is_backend ? CAROM_ROLE_BACKEND : CAROM_ROLE_PLAYER;
    return or_exit(carom::World::connect(def));
#else
    std::fputs("this Carom was built without -DCAROM_NET=ON\n", stderr);
    std::exit(EXIT_FAILURE);
#endif
}

/// Runs over the hill, jumps the lava, jumps on the rising lift, treads on the slime beyond, rides the beetle, and
/// pushes the crate onto the conveyor.
class Autopilot {
  public:
    Controls steer(const carom::World &world, const Hero &hero) {
        const carom::Vec2 at = hero.state.at;
        has_ridden_ = (has_ridden_ || (at.y < 330 && hero.standing_on == LIFT)) && at.x > 600;
        frames_on_beetle_ += hero.standing_on == BEETLE ? 1 : 0;
        fastest_jump_ = std::max(fastest_jump_, -hero.velocity.y);
        std::optional<float> prey = has_ridden_ ? find(world, SLIME) : std::nullopt;
        if (has_ridden_ && !prey && frames_on_beetle_ < RIDE_FRAMES)
            prey = find(world, BEETLE);
        const float to_go = prey.value_or(has_ridden_ ? 1100.0f : 640.0f) - at.x;
        const bool is_at_lava = at.x > 500 && at.x < 570;
        const bool is_at_prey = prey && std::abs(to_go) < 70 && hero.standing_on != BEETLE;
        const bool is_launching = !has_ridden_ && at.y < 420 && at.y > 400 && hero.standing_on == LIFT;
        is_jumping_ = is_jumping_ ? hero.velocity.y < 0 : is_at_lava || is_at_prey || is_launching;
        return {std::clamp(to_go / 8, -1.0f, 1.0f), is_jumping_, false};
    }

    void report(const carom::World &world, const Hero &hero) {
        std::printf("coins %d, stomps %d, %s the lift, ", hero.coins, hero.stomps, has_ridden_ ? "rode" : "missed");
        std::printf("fastest jump %.1f, %s the beetle, crate at %.0f\n", static_cast<double>(fastest_jump_),
                    frames_on_beetle_ >= RIDE_FRAMES ? "rode" : "missed",
                    static_cast<double>(find(world, CRATE).value_or(0)));
    }

  private:
    static constexpr int RIDE_FRAMES = 40;

    /// How far east the body with this tag is, if there is one beyond the lava.
    std::optional<float> find(const carom::World &world, Tag tag) {
        const carom::Rect east = {{760, 400}, {1264, 480}};
        for (const carom::Body body : world.bodies(buffer_, &east).value())
            if (auto state = world.get(body); state.ok() && state.value().user == tag)
                return state.value().at.x;
        return std::nullopt;
    }

    carom::Buffer buffer_ = carom::Buffer::create().value();
    bool has_ridden_ = false, is_jumping_ = false;
    int frames_on_beetle_ = 0;
    float fastest_jump_ = 0;
};

Controls keyboard() {
    return {(canvas_key("Right") ? 1.0f : 0.0f) - (canvas_key("Left") ? 1.0f : 0.0f), canvas_key("Space"),
            canvas_key("Down")};
}

bool play(const Options &options, canvas *c) {
    const bool is_online = options.address != nullptr, is_scripted = options.script_frames > 0;
    const char *status = is_online ? "ONLINE" : "OFFLINE";
    carom::World world = open_world(options, false);
    std::optional<carom::World> backend;
    std::optional<Director> director;
    if (!options.is_guest)
        director.emplace(is_online ? backend.emplace(open_world(options, true)) : world);
    Hero hero(world);
    Autopilot autopilot;

    int frame = 0;
    for (; !is_scripted || frame < options.script_frames; frame++) {
        if (is_online || !is_scripted)
            canvas_pace(c);
        hero.act(is_scripted ? autopilot.steer(world, hero) : keyboard());
        if (director)
            director->act();

        const carom::Events events = or_exit(world.step());
        hero.react(events);
        if (director)
            director->react(backend ? or_exit(backend->step()) : events);

        if (!is_scripted && (draw(c, world, hero, frame, status), !canvas_show(c)))
            return true;
    }
    autopilot.report(world, hero);
    draw(c, world, hero, frame, status);
    return options.screenshot == nullptr || canvas_save(c, options.screenshot);
}

} // namespace

int main(int argc, char **argv) {
    const std::optional<Options> options = parse(argc, argv);
    if (!options) {
        std::fputs(USAGE, stderr);
        return 2;
    }
    carom::verify_library().or_abort();
    const char *title = options->script_frames > 0 ? nullptr : "Carom platformer";
    const std::unique_ptr<canvas, void (*)(canvas *)> c(canvas_open(title, 960, 540), canvas_close);
    return c && play(*options, c.get()) ? EXIT_SUCCESS : EXIT_FAILURE;
}
