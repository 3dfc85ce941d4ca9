// A horde seen from above. The foes all walk straight at the hero, and Carom keeps them apart.
#include <algorithm>
#include <carom.hpp>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "../../c/canvas.h"

namespace {

using carom::Vec2;

constexpr const char *USAGE = R"(usage: horde [--script FRAMES [--screenshot FILE.bmp]]
  --script   plays by itself with no window, and prints how it went
)";

/// Each body has its layer as its user data too.
enum Layer : uint32_t { WALLS = 1, HERO = 2, FOE = 4, SWORD = 8 };

constexpr Vec2 ARENA = {640, 360}, CENTRE = {320, 180};
constexpr Vec2 GATES[] = {{12, 12}, {628, 12}, {12, 348}, {628, 348}};
constexpr Vec2 PILLARS[] = {{150, 110}, {490, 110}, {150, 260}, {490, 260}};
constexpr float HERO_RADIUS = 7, FOE_RADIUS = 4.5f, PILLAR_RADIUS = 22, HERO_SPEED = 1.6f, FOE_SPEED = 0.7f;
constexpr size_t MOST_FOES = 700;
/// A swing is one whole turn. The blade is thin and fast, so only a sweep finds all that it cuts.
constexpr int SWING_FRAMES = 8, FRAMES_BETWEEN_SWINGS = 45;
const carom::Shape BLADE = carom_capsule({10, 0}, {40, 0}, 1.5f);

Vec2 toward(Vec2 gap, float speed) { return gap * (speed / std::fmax(std::hypot(gap.x, gap.y), speed)); }

carom::World build_arena() {
    const Vec2 fence[] = {{0, 0}, {ARENA.x, 0}, ARENA, {0, ARENA.y}, {0, 0}};
    std::vector<carom::StaticDef> statics(1);
    statics[0].shape = carom_chain(fence, std::size(fence));
    for (const Vec2 at : PILLARS) {
        carom::StaticDef &pillar = statics.emplace_back();
        pillar.shape = carom_circle(PILLAR_RADIUS);
        pillar.pose.at = at;
    }
    carom::LevelDef level_def;
    level_def.statics = statics.data();
    level_def.static_count = statics.size();
    const carom::Level level = carom::Level::create(level_def).value();
    carom::WorldDef def;
    def.level = level.c();
    return carom::World::create(def).value();
}

carom::BodyDef body_def(Layer layer, uint32_t mask, carom::Shape shape, Vec2 at) {
    carom::BodyDef def;
    def.user = def.layer = layer;
    def.mask = mask;
    def.shape = shape;
    def.pose.at = at;
    return def;
}

class Game {
  public:
    Game() {
        // The hero is much the heavier, and so wades through the horde.
        carom::BodyDef hero = body_def(HERO, WALLS | FOE, carom_circle(HERO_RADIUS), CENTRE);
        hero.separate_mask = FOE;
        hero.mass = 20;
        hero_ = world_.add(hero).value();
        sword_ = world_.add(body_def(SWORD, 0, BLADE, CENTRE)).value();
        world_.attach(sword_, hero_, {{0, 0}, 0}).or_abort();
    }

    void step(Vec2 heading, bool wants_to_swing) {
        world_.move_by(hero_, toward(heading * HERO_SPEED, HERO_SPEED)).or_abort();
        swing(wants_to_swing);
        if (foes_.size() < MOST_FOES)
            let_a_foe_in();
        const Vec2 prey = hero_at();
        for (const carom::Body foe : foes_)
            world_.move_by(foe, toward(prey - world_.get(foe).value().at, FOE_SPEED)).or_abort();

        for (const carom::Contact &contact : world_.step().value().entered) {
            // Of two bodies, `a` has the lower slot, and the hero and the sword were added first.
            if (contact.a == hero_)
                bites++;
            if (contact.a == sword_)
                slay(contact.b.body);
        }
        frame_++;
    }

    void draw(canvas *c) const {
        canvas_look(c, {0, 0}, 1.5f);
        canvas_rect(c, 0, 0, ARENA.x, ARENA.y, 0x1a1c2cff);
        for (const Vec2 at : GATES)
            canvas_glow(c, at, 70, 0xd45cf050);
        canvas_glow(c, hero_at(), 130, 0xffe9c038);
        for (const Vec2 at : PILLARS)
            canvas_shape(c, carom_circle(PILLAR_RADIUS - 1), {at, 0}, 0x2f2c4fff, 0x4a4675ff, 2);
        for (const carom::Body foe : foes_) {
            const Vec2 at = world_.get(foe).value().at;
            canvas_disc(c, at, FOE_RADIUS, foe.slot % 3 == 0 ? 0x5fd49aff : 0x3fa878ff);
            canvas_disc(c, at + toward(hero_at() - at, 2), 1.3f, 0x14122bff);
        }
        const carom::State sword = world_.get(sword_).value();
        canvas_shape(c, BLADE, {sword.at, sword.angle}, 0xf4f7ffff, 0xaebbdcff, 1);
        canvas_disc(c, hero_at(), HERO_RADIUS, 0xff8a5cff);
        canvas_text(c, 60, 8, 2, ("SLAIN " + std::to_string(slain)).c_str(), 0xf4f7ffff);
        canvas_text(c, 250, 9.5f, 4.0f / 3, "ARROWS WALK     SPACE SWINGS", 0x8f97c8ff);
        canvas_text(c, 490, 8, 2, ("BITES " + std::to_string(bites)).c_str(), 0xf2542dff);
    }

    Vec2 hero_at() const { return world_.get(hero_).value().at; }

    int slain = 0, bites = 0;

  private:
    void swing(bool is_wanted) {
        if (is_wanted && frame_ - swung_at_ >= FRAMES_BETWEEN_SWINGS)
            swung_at_ = frame_;
        const bool is_swinging = frame_ - swung_at_ < SWING_FRAMES;
        world_.set_filter(sword_, SWORD, is_swinging ? FOE : 0u).or_abort();
        if (is_swinging)
            world_.move(sword_, {{0, 0}, 360.0f / SWING_FRAMES, 0}).or_abort();
    }

    void let_a_foe_in() {
        const Vec2 gate = GATES[static_cast<size_t>(frame_) % std::size(GATES)];
        carom::BodyDef foe = body_def(FOE, WALLS | HERO | FOE | SWORD, carom_circle(FOE_RADIUS), gate);
        foe.separate_mask = FOE | HERO;
        foes_.push_back(world_.add(foe).value());
    }

    void slay(carom::Body foe) {
        world_.remove(foe).or_abort();
        foes_.erase(std::find(foes_.begin(), foes_.end(), foe));
        slain++;
    }

    carom::World world_ = build_arena();
    carom::Body hero_{}, sword_{};
    std::vector<carom::Body> foes_;
    int frame_ = 0, swung_at_ = -FRAMES_BETWEEN_SWINGS;
};

/// Runs in a circle, and swings every two seconds.
bool run_script(canvas *c, long frames, const char *screenshot) {
    Game game;
    for (long frame = 0; frame < frames; frame++) {
        const float angle = static_cast<float>(frame) / 90;
        game.step(CENTRE + Vec2{1.6f * std::cos(angle), std::sin(angle)} * 70 - game.hero_at(), frame % 120 == 115);
    }
    std::printf("slain %d, bites %d\n", game.slain, game.bites);
    game.draw(c);
    return screenshot == nullptr || canvas_save(c, screenshot);
}

bool play(canvas *c) {
    const auto axis = [](const char *less, const char *more) { return float(canvas_key(more) - canvas_key(less)); };
    Game game;
    do {
        canvas_pace(c);
        game.step({axis("Left", "Right"), axis("Up", "Down")}, canvas_key("Space"));
        game.draw(c);
    } while (canvas_show(c));
    return true;
}

} // namespace

int main(int argc, char **argv) {
    const auto has = [&](int index, std::string_view flag) { return argc > index + 1 && argv[index] == flag; };
    const long frames = has(1, "--script") ? std::strtol(argv[2], nullptr, 10) : 0;
    const char *screenshot = has(3, "--screenshot") ? argv[4] : nullptr;
    if (argc != (frames <= 0 ? 1 : screenshot != nullptr ? 5 : 3)) {
        std::fputs(USAGE, stderr);
        return 2;
    }
    carom::verify_library().or_abort();
    const std::unique_ptr<canvas, void (*)(canvas *)> c(canvas_open(frames > 0 ? nullptr : "Carom horde", 960, 540),
                                                        canvas_close);
    return c && (frames > 0 ? run_script(c.get(), frames, screenshot) : play(c.get())) ? EXIT_SUCCESS : EXIT_FAILURE;
}
