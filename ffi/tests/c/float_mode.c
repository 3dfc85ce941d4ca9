// A world with CAROM_WORLD_SET_FLOAT_MODE gives the same bits in any mode, and leaves the host's mode as it was.
#include "rooms.h"

#include <fenv.h>
#include <float.h>

#ifdef __aarch64__
static void flush_to_zero(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1U << 24));
}
#else
#include <xmmintrin.h>
static void flush_to_zero(void) {
    const unsigned denormals_are_zero = 0x40;
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | denormals_are_zero);
}
#endif

static bool is_flushing(void) {
    volatile float tiny = FLT_MIN;
    tiny = tiny * 0.5f;
    return tiny * 2 != FLT_MIN;
}

static carom_world_def settings(uint32_t flags) {
    carom_world_def def = carom_default_world_def();
    def.gravity = carom_v(0, 901);
    def.flags = flags;
    return def;
}

static uint64_t count_default_modes(void *count) {
    CHECK(!is_flushing());
    return ++*(uint64_t *)count;
}

/// Rounding would show in the fall of the ball, and flushing in its subnormal drift.
static uint64_t play(uint32_t flags, int argc, char **argv) {
    const carom_world_def given = settings(flags);
    carom_world *world = open_world(&given, argc, argv);
    const bool is_offline = argc == 1;
    uint64_t callbacks = 0;
    if (is_offline)
        OK(carom_world_set_clock(world, count_default_modes, &callbacks));

    const uint32_t drift = 1000;
    carom_body_def ball = body_def(carom_circle(4), 50, 50, CAROM_RESPONSE_BALL);
    memcpy(&ball.velocity.x, &drift, sizeof drift);
    const carom_body body = add(world, ball);
    for (int i = 0; i < 20; i++)
        step(world);
    const carom_state state = state_of(world, body);
    uint32_t bits;
    memcpy(&bits, &state.velocity.x, sizeof bits);
    CHECK(bits == drift && (callbacks > 0) == is_offline);

    carom_world_def def = carom_default_world_def();
    OK(carom_world_get_def(world, &def));
    CHECK(def.flags == flags);
    FAILS(CAROM_BAD_ARGUMENT, "events", carom_world_step(world, NULL));
    const uint64_t hash = hash_of(world);
    carom_world_free(world);
    return hash;
}

int main(int argc, char **argv) {
    const carom_world_def plain = settings(0), unknown = settings(2);
    carom_world *world;
    FAILS(CAROM_BAD_ARGUMENT, "unknown bits", carom_world_new(&unknown, &world));
    const uint64_t expected = play(0, argc, argv);
    CHECK(play(CAROM_WORLD_SET_FLOAT_MODE, argc, argv) == expected && !is_flushing());

    fesetround(FE_UPWARD);
    flush_to_zero();
    FAILS(CAROM_FLOAT_MODE, "CAROM_WORLD_SET_FLOAT_MODE", carom_world_new(&plain, &world));
    CHECK(play(CAROM_WORLD_SET_FLOAT_MODE, argc, argv) == expected);
    carom_buffer_free(new_buffer());
    CHECK(is_flushing() && fegetround() == FE_UPWARD);
    return 0;
}
