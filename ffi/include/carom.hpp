// Carom for C++17: a thin layer over carom.h, whose comments are the reference. It needs no exceptions and no RTTI.
//
// `carom_world_set_tile(world, cell, kind)` is `world.set_tile(cell, kind)`, and so on. Objects free themselves, arrays
// suit range-for, and a call gives a Status, or a Result with its output.

#ifndef CAROM_HPP
#define CAROM_HPP

#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#if defined(__MINGW32__) && defined(__SSE__)
#include <xmmintrin.h>
#endif

#include "carom.h"

inline bool operator==(carom_body a, carom_body b) { return carom_same_body(a, b); }
inline bool operator!=(carom_body a, carom_body b) { return !(a == b); }
inline bool operator<(carom_body a, carom_body b) {
    return std::pair(a.slot, a.generation) < std::pair(b.slot, b.generation);
}
inline carom_vec2 operator+(carom_vec2 a, carom_vec2 b) { return {a.x + b.x, a.y + b.y}; }
inline carom_vec2 operator-(carom_vec2 a, carom_vec2 b) { return {a.x - b.x, a.y - b.y}; }
inline carom_vec2 operator*(carom_vec2 v, float scale) { return {v.x * scale, v.y * scale}; }

template <> struct std::hash<carom_body> {
    size_t operator()(carom_body body) const { return hash<uint64_t>()(uint64_t{body.generation} << 32 | body.slot); }
};

namespace carom {

using Vec2 = carom_vec2;
using Pose = carom_pose;
using Rect = carom_rect;
using Cell = carom_cell;
using Shape = carom_shape;
using Placed = carom_placed;
using Move = carom_move;
using Target = carom_target;
using Contact = carom_contact;
using Hit = carom_hit;
using State = carom_state;
using Footing = carom_footing;

// One handle type for each sort of thing.
using Body = carom_body;
enum class StaticId : uint32_t {};
using Chunk = carom_chunk;
enum class TileKind : uint8_t { empty, solid, one_way, hazard };

inline std::optional<Body> as_body(const Target &target) {
    return target.kind == CAROM_TARGET_BODY ? std::optional(target.body) : std::nullopt;
}
inline std::optional<StaticId> as_static(const Target &target) {
    return target.kind == CAROM_TARGET_STATIC ? std::optional(StaticId{target.index}) : std::nullopt;
}
inline std::optional<TileKind> as_tile(const Target &target) {
    return target.kind == CAROM_TARGET_TILE ? std::optional(static_cast<TileKind>(target.index)) : std::nullopt;
}

/// What came of a call. It does not convert to bool, so that a failure cannot be taken for "no".
class [[nodiscard]] Status {
  public:
    Status(carom_status code) : code_(code) {}
    bool ok() const { return code_ == CAROM_OK; }
    carom_status code() const { return code_; }
    /// Read it before the next call that fails on this thread.
    const char *message() const { return ok() ? "" : carom_last_error(); }
    /// Prints the message and aborts, unless the call worked.
    void or_abort() const {
        if (!ok()) {
            std::fprintf(stderr, "carom: %s\n", message());
            std::abort();
        }
    }

  private:
    carom_status code_;
};

/// A status with the call's output.
template <class T> class [[nodiscard]] Result : public Status {
  public:
    Result(carom_status code, T value) : Status(code), value_(std::move(value)) {}
    /// The output. If the call failed, this aborts.
    T &value() & { return or_abort(), value_; }
    const T &value() const & { return or_abort(), value_; }
    T value() && { return or_abort(), std::move(value_); }

  private:
    T value_;
};

/// A view of an array. Any contiguous container converts to one.
template <class T> class Span {
  public:
    Span() = default;
    Span(const T *items, size_t count) : items_(items), count_(count) {}
    template <class Items, class = std::enable_if_t<
                               std::is_convertible_v<decltype(std::data(std::declval<const Items &>())), const T *>>>
    Span(const Items &items) : Span(std::data(items), std::size(items)) {}
    const T *data() const { return items_; }
    size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    const T *begin() const { return items_; }
    const T *end() const { return items_ + count_; }
    const T &operator[](size_t index) const { return items_[index]; }

  private:
    const T *items_ = nullptr;
    size_t count_ = 0;
};

namespace detail {

template <class C, carom_status (*init)(C *, size_t)> struct Definition : C {
    Definition() : C() { init(this, sizeof(C)); }
};

/// Calls a function whose last parameter is its output, an `Out`, and gives that as a `T`.
template <class Out, class T = Out, class Function, class... Inputs>
Result<T> call(Function function, Inputs... inputs) {
    Out out{};
    const carom_status status = function(inputs..., &out);
    return {status, T(out)};
}

/// Like `call`, for a query whose record may say that it found nothing.
template <class Found, class... Arguments> Result<std::optional<Found>> find(Arguments... arguments) {
    auto found = call<Found>(arguments...);
    const bool is_found = found.ok() && found.value().b.kind != CAROM_TARGET_NONE;
    return {found.code(), is_found ? std::optional(found.value()) : std::nullopt};
}

template <class C, void (*release)(C *)> class Owner {
  public:
    /// Takes over an object from the C interface.
    explicit Owner(C *object = nullptr) : object_(object) {}
    /// For the C interface.
    C *c() { return object_.get(); }
    const C *c() const { return object_.get(); }

  private:
    struct Release {
        void operator()(C *object) const { release(object); }
    };
    std::unique_ptr<C, Release> object_;
};

/// The array of a batch, or if it is not as long as the first, null, which the library refuses.
template <class First, class T> const T *beside(Span<First> first, Span<T> items) {
    return items.size() == first.size() ? items.data() : nullptr;
}

} // namespace detail

// These start with their defaults.
using WorldDef = detail::Definition<carom_world_def, carom_world_def_init>;
using BodyDef = detail::Definition<carom_body_def, carom_body_def_init>;
using Filter = detail::Definition<carom_filter, carom_filter_init>;
using LevelDef = detail::Definition<carom_level_def, carom_level_def_init>;
using KindDef = detail::Definition<carom_kind_def, carom_kind_def_init>;
using StaticDef = detail::Definition<carom_static_def, carom_static_def_init>;
using LoadDef = detail::Definition<carom_load_def, carom_load_def_init>;
#ifdef CAROM_NET
using ConnectDef = detail::Definition<carom_connect_def, carom_connect_def_init>;
#endif

inline Status verify_library() { return carom_verify(CAROM_API_VERSION); }

/// Puts this thread in the default floating-point mode for as long as it lives.
class DefaultFloatMode {
  public:
    DefaultFloatMode(const DefaultFloatMode &) = delete;
    DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;
#if defined(__MINGW32__) && defined(__SSE__)
    // MinGW's fesetenv sets only the x87 unit, which Carom does not use.
    DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
    ~DefaultFloatMode() { _mm_setcsr(before_); }

  private:
    unsigned before_ = _mm_getcsr();
#else
    DefaultFloatMode() { std::fegetenv(&before_), std::fesetenv(FE_DFL_ENV); }
    ~DefaultFloatMode() { std::fesetenv(&before_); }

  private:
    std::fenv_t before_{};
#endif
};

struct Buffer : detail::Owner<carom_buffer, carom_buffer_free> {
    using Owner::Owner;
    static Result<Buffer> create() { return detail::call<carom_buffer *, Buffer>(carom_buffer_new); }
};

struct Prepared : detail::Owner<carom_prepared, carom_prepared_free> {
    using Owner::Owner;
    static Result<Prepared> create(const Shape &shape) {
        return detail::call<carom_prepared *, Prepared>(carom_prepared_new, &shape);
    }
    Shape shape() const { return carom_prepared_shape(c()); }
};

struct Snapshot : detail::Owner<carom_snapshot, carom_snapshot_free> {
    using Owner::Owner;
    static Result<Snapshot> from_bytes(carom_bytes saved) {
        return detail::call<carom_snapshot *, Snapshot>(carom_snapshot_from_bytes, saved);
    }
    Result<carom_bytes> to_bytes(Buffer &buffer) const {
        return detail::call<carom_bytes>(carom_snapshot_to_bytes, c(), buffer.c());
    }
    Result<uint64_t> tick() const { return detail::call<uint64_t>(carom_snapshot_tick, c()); }
};

/// A level that something else owns.
class LevelView {
  public:
    explicit LevelView(const carom_level *level = nullptr) : level_(level) {}
    const carom_level *c() const { return level_; }
    Result<const carom_level_info *> info() const {
        return detail::call<const carom_level_info *>(carom_level_get_info, level_);
    }
    Result<KindDef> get_kind(TileKind kind) const {
        return detail::call<KindDef>(carom_level_get_kind, level_, static_cast<uint8_t>(kind));
    }
    Result<StaticDef> get_static(StaticId id) const {
        return detail::call<StaticDef>(carom_level_get_static, level_, static_cast<uint32_t>(id));
    }
    Result<carom_bytes> bake(Buffer &buffer) const {
        return detail::call<carom_bytes>(carom_level_bake, level_, buffer.c());
    }

  private:
    const carom_level *level_;
};

struct Level : detail::Owner<carom_level, carom_level_free> {
    using Owner::Owner;
    static Result<Level> create(const carom_level_def &def) {
        return detail::call<carom_level *, Level>(carom_level_new, &def);
    }
    static Result<Level> load(const char *path, const carom_load_def &def = LoadDef()) {
        return detail::call<carom_level *, Level>(carom_level_load, path, &def);
    }
    static Result<Level> load_baked(carom_bytes baked) {
        return detail::call<carom_level *, Level>(carom_level_load_baked, baked);
    }
    LevelView view() const { return LevelView(c()); }
};

/// The rooms of an LDtk or Tiled world. `LevelView(room.level)` reads the level of one.
struct Rooms : detail::Owner<carom_rooms, carom_rooms_free> {
    using Owner::Owner;
    static Result<Rooms> load(const char *path, const carom_load_def &def = LoadDef()) {
        return detail::call<carom_rooms *, Rooms>(carom_rooms_load, path, &def);
    }
    Result<const carom_rooms_info *> info() const {
        return detail::call<const carom_rooms_info *>(carom_rooms_get_info, c());
    }
};

/// The results of a step, valid until the next.
struct Events {
    explicit Events(const carom_events *events = nullptr) {
        if (events != nullptr) {
            tick = events->tick;
            entered = {events->entered, events->entered_count};
            stayed = {events->stayed, events->stayed_count};
            exited = {events->exited, events->exited_count};
            hits = {events->hits, events->hit_count};
            moved = {events->moved, events->moved_count};
            phases = {events->phases, events->phase_count};
            notices = {events->notices, events->notice_count};
            saturated = events->saturated;
        }
    }
    uint64_t tick = 0;
    Span<Contact> entered, stayed, exited;
    Span<Hit> hits;
    Span<State> moved;
    Span<carom_phase> phases;
    Span<carom_notice> notices;
    bool saturated = false;
};

/// The answers to a batch of queries: all of them as a range, or those of one query.
template <class T> class Answers : public Span<T> {
  public:
    template <class List> explicit Answers(const List &list) : Span<T>(list.items, list.count), ends_(list.ends) {}
    Span<T> of_query(size_t query) const {
        const size_t start = query == 0 ? 0 : ends_[query - 1];
        return {this->data() + start, ends_[query] - start};
    }

  private:
    const uint32_t *ends_;
};

class World : public detail::Owner<carom_world, carom_world_free> {
    template <class Out, class T = Out, class Function, class... Inputs>
    Result<T> ask(Function function, Inputs... inputs) const {
        return detail::call<Out, T>(function, c(), inputs...);
    }

  public:
    using Owner::Owner;
    static Result<World> create(const carom_world_def &def = WorldDef()) {
        return detail::call<carom_world *, World>(carom_world_new, &def);
    }

    Result<Events> step() { return detail::call<const carom_events *, Events>(carom_world_step, c()); }

    Result<Body> add(const carom_body_def &def) { return detail::call<Body>(carom_world_add, c(), &def); }
    Status add_later(const carom_body_def &def) { return carom_world_add_later(c(), &def); }
    Status move(Body body, Move motion) { return carom_world_move(c(), body, motion); }
    Status move_by(Body body, Vec2 by) { return move(body, {by, 0, 0}); }
    Status place(Body body, Vec2 at) { return carom_world_place(c(), body, at); }
    Status place_pose(Body body, Pose pose) { return carom_world_place_pose(c(), body, pose); }
    Status remove(Body body) { return carom_world_remove(c(), body); }
    Status set_filter(Body body, uint32_t layer, uint32_t mask) {
        return carom_world_set_filter(c(), body, layer, mask);
    }
    Status set_group(Body body, uint32_t group) { return carom_world_set_group(c(), body, group); }
    Status set_user(Body body, uint64_t user) { return carom_world_set_user(c(), body, user); }
    Status set_shape(Body body, const Shape &shape) { return carom_world_set_shape(c(), body, &shape); }
    Status attach(Body child, Body parent, Pose offset) { return carom_world_attach(c(), child, parent, offset); }
    Status set_data(Body body, carom_bytes data) { return carom_world_set_data(c(), body, data); }
    Status set_path(Body solid, Span<carom_waypoint> points, bool repeats = false) {
        return carom_world_set_path(c(), solid, points.data(), points.size(), repeats);
    }
    Status detach(Body child) { return carom_world_detach(c(), child); }
    /// Sets the spin too, by default to zero. `set_linear_velocity` leaves it.
    Status set_velocity(Body ball, Vec2 v, float spin = 0) { return carom_world_set_velocity(c(), ball, v, spin); }
    Status set_linear_velocity(Body ball, Vec2 v) { return carom_world_set_linear_velocity(c(), ball, v); }
    Status set_held(Body ball, bool held) { return carom_world_set_held(c(), ball, held); }
    Status redefine(Body body, const carom_body_def &def) { return carom_world_redefine(c(), body, &def); }
    Status set_gravity(Vec2 gravity) { return carom_world_set_gravity(c(), gravity); }
    Status apply_impulse(Body ball, Vec2 impulse) { return carom_world_apply_impulse(c(), ball, impulse); }
    Status set_tile(Cell cell, TileKind kind) { return carom_world_set_tile(c(), cell, static_cast<uint8_t>(kind)); }
    Status switch_static(StaticId id, bool on) { return carom_world_switch_static(c(), static_cast<uint32_t>(id), on); }
    Result<StaticId> add_static(const carom_static_def &def) {
        return detail::call<uint32_t, StaticId>(carom_world_add_static, c(), &def);
    }
    Status remove_static(StaticId id) { return carom_world_remove_static(c(), static_cast<uint32_t>(id)); }
    Result<Chunk> add_chunk(LevelView level, Vec2 at) {
        return detail::call<Chunk>(carom_world_add_chunk, c(), level.c(), at);
    }
    Status remove_chunk(const Chunk &chunk) { return carom_world_remove_chunk(c(), chunk.id); }
    Result<carom_migration> migrate(carom_bytes saved, Buffer &buffer) {
        return detail::call<carom_migration>(carom_world_migrate, c(), saved, buffer.c());
    }
    Status set_report(uint32_t report) { return carom_world_set_report(c(), report); }
    Status restore(carom_bytes saved) { return carom_world_restore(c(), saved); }
    Status restore_snapshot(const Snapshot &saved) { return carom_world_restore_snapshot(c(), saved.c()); }

    // The batches that a game runs every frame. For the others, pass c() to the C functions.
    Status add_many(Span<BodyDef> defs, Body *added) {
        return carom_world_add_many(c(), defs.data(), defs.size(), added);
    }
    Status remove_many(Span<Body> all) { return carom_world_remove_many(c(), all.data(), all.size()); }
    Status move_many(Span<Body> all, Span<Move> moves) {
        return carom_world_move_many(c(), all.data(), detail::beside(all, moves), all.size());
    }
    Status place_many(Span<Body> all, Span<Vec2> positions) {
        return carom_world_place_many(c(), all.data(), detail::beside(all, positions), all.size());
    }

    Result<State> get(Body body) const { return ask<State>(carom_world_get, body); }
    Result<Footing> get_footing(Body body) const { return ask<Footing>(carom_world_get_footing, body); }
    Result<bool> contains(Body body) const { return ask<bool>(carom_world_contains, body); }
    Result<BodyDef> get_body_def(Body body, Buffer &buffer) const {
        return ask<BodyDef>(carom_world_get_body_def, body, buffer.c());
    }
    Result<Span<Body>> bodies(Buffer &buffer, const Rect *area = nullptr) const {
        carom_bodies found{};
        const carom_status status = carom_world_bodies(c(), area, buffer.c(), &found);
        return {status, {found.items, found.count}};
    }
    Result<Span<carom_overlap>> get_triggers(Body body, Buffer &buffer) const {
        carom_triggers found{};
        const carom_status status = carom_world_get_triggers(c(), body, buffer.c(), &found);
        return {status, {found.items, found.count}};
    }
    Result<carom_trial> try_move(Body body, Move motion, Buffer &buffer) const {
        return ask<carom_trial>(carom_world_try_move, body, motion, buffer.c());
    }
    Result<TileKind> get_tile(Cell cell) const { return ask<uint8_t, TileKind>(carom_world_get_tile, cell); }
    Result<bool> static_is_on(StaticId id) const {
        return ask<bool>(carom_world_static_is_on, static_cast<uint32_t>(id));
    }
    Result<TileKind> find_kind(const char *name) const { return ask<uint8_t, TileKind>(carom_world_find_kind, name); }
    Result<Span<Chunk>> chunks(Buffer &buffer) const {
        carom_chunks found{};
        const carom_status status = carom_world_chunks(c(), buffer.c(), &found);
        return {status, {found.items, found.count}};
    }
    Result<Level> get_chunk_level(const Chunk &chunk) const {
        return ask<carom_level *, Level>(carom_world_get_chunk_level, chunk.id);
    }
    Result<WorldDef> get_def() const { return ask<WorldDef>(carom_world_get_def); }
    Result<carom_world_info> get_info() const { return ask<carom_world_info>(carom_world_get_info); }
    Result<uint64_t> hash() const { return ask<uint64_t>(carom_world_hash); }
    Result<carom_bytes> get_data(Body body, Buffer &buffer) const {
        return ask<carom_bytes>(carom_world_get_data, body, buffer.c());
    }
    Result<carom_bytes> save(Buffer &buffer) const { return ask<carom_bytes>(carom_world_save, buffer.c()); }
    Result<Snapshot> snapshot() const { return ask<carom_snapshot *, Snapshot>(carom_world_snapshot); }
    Result<carom_drawing> draw(Rect area, Buffer &buffer) const {
        return ask<carom_drawing>(carom_world_draw, area, buffer.c());
    }

    Result<bool> is_solid(Vec2 at, const Filter &filter = {}) const {
        return ask<bool>(carom_world_is_solid, &filter, at);
    }
    Result<std::optional<carom_cast_hit>> ray(Vec2 from, Vec2 to, const Filter &filter = {}) const {
        return detail::find<carom_cast_hit>(carom_world_ray, c(), &filter, from, to);
    }
    Result<std::optional<carom_cast_hit>> cast(const Placed &placed, Vec2 by, const Filter &filter = {}) const {
        return detail::find<carom_cast_hit>(carom_world_cast, c(), &filter, &placed, by);
    }
    Result<std::optional<carom_overlap>> overlap(const Placed &placed, const Filter &filter = {}) const {
        return detail::find<carom_overlap>(carom_world_overlap, c(), &filter, &placed);
    }
    Result<std::optional<carom_closest>> closest(Vec2 at, float max_distance, const Filter &filter = {}) const {
        return detail::find<carom_closest>(carom_world_closest, c(), &filter, at, max_distance);
    }

    auto rays(Span<carom_ray> all, carom_want want, Buffer &buffer, const Filter &filter = {}) const {
        return ask<carom_cast_hits, Answers<carom_cast_hit>>(carom_world_rays, &filter, all.data(), all.size(), want,
                                                             buffer.c());
    }
    auto casts(Span<Placed> all, Span<Vec2> by, carom_want want, Buffer &buffer, const Filter &filter = {}) const {
        return ask<carom_cast_hits, Answers<carom_cast_hit>>(carom_world_casts, &filter, all.data(),
                                                             detail::beside(all, by), all.size(), want, buffer.c());
    }
    auto points(Span<Vec2> all, carom_want want, Buffer &buffer, const Filter &filter = {}) const {
        return ask<carom_overlaps, Answers<carom_overlap>>(carom_world_points, &filter, all.data(), all.size(), want,
                                                           buffer.c());
    }
    auto overlaps(Span<Placed> all, carom_want want, Buffer &buffer, const Filter &filter = {}) const {
        return ask<carom_overlaps, Answers<carom_overlap>>(carom_world_overlaps, &filter, all.data(), all.size(), want,
                                                           buffer.c());
    }

#ifdef CAROM_NET
    static Result<World> connect(const carom_connect_def &def) {
        return detail::call<carom_world *, World>(carom_world_connect, &def);
    }
    Result<carom_session> get_session() const { return ask<carom_session>(carom_world_get_session); }
    Result<carom_corrections> get_corrections() const { return ask<carom_corrections>(carom_world_get_corrections); }
    Result<uint32_t> get_owner(Body body) const { return ask<uint32_t>(carom_world_get_owner, body); }
    Status fire(const carom_body_def &def, Vec2 velocity) { return carom_world_fire(c(), &def, velocity); }
    Status launch(Body body, float speed) { return carom_world_launch(c(), body, speed); }
    Status exempt(Body body, bool may_fly) { return carom_world_exempt(c(), body, may_fly); }
    Status see_from(uint32_t member, Span<Body> all) {
        return carom_world_see_from(c(), member, all.data(), all.size());
    }
    Status send(uint32_t to, Span<uint8_t> data) { return carom_world_send(c(), to, {data.data(), data.size()}); }
    Status move_to_room(const char *room, const char *token = nullptr) {
        return carom_world_move_to_room(c(), room, token);
    }
    Status give(Body body, uint32_t member) { return carom_world_give(c(), body, member); }
    Status kick(uint32_t member, const char *reason) { return carom_world_kick(c(), member, reason); }
    Status ban(const char *player, uint32_t seconds, const char *reason) {
        return carom_world_ban(c(), player, seconds, reason);
    }
    Status close_room(const char *reason) { return carom_world_close_room(c(), reason); }
#endif
};

inline Result<bool> overlap(const Placed &a, const Placed &b) { return detail::call<bool>(carom_pair_overlap, &a, &b); }
inline Result<carom_manifold> manifold(const Placed &a, const Placed &b) {
    return detail::call<carom_manifold>(carom_pair_manifold, &a, &b);
}
inline Result<carom_distance> distance(const Placed &a, const Placed &b) {
    return detail::call<carom_distance>(carom_pair_distance, &a, &b);
}
inline Result<std::optional<carom_impact>> impact(const Placed &a, Vec2 by, const Placed &b) {
    bool meets = false;
    carom_impact found{};
    const carom_status status = carom_pair_impact(&a, by, &b, &meets, &found);
    return {status, meets ? std::optional(found) : std::nullopt};
}

} // namespace carom

#endif // CAROM_HPP
