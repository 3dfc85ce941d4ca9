// What the library asks of its host, and takes from it: memory, the floating-point mode, a clock and threads.
#define _POSIX_C_SOURCE 200809L
#include "check.h"

#include <fenv.h>
#include <pthread.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#ifdef _WIN32
#include <malloc.h>
#define posix_memalign(memory, alignment, size) ((*(memory) = _aligned_malloc(size, alignment)) == NULL)
#define free_aligned _aligned_free
#else
#define free_aligned free
#endif

static void *allocate(size_t size, size_t alignment, void *held) {
    void *memory = NULL;
    *(size_t *)held += size;
    return posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) == 0 ? memory : NULL;
}

static void release(void *memory, size_t size, size_t alignment, void *held) {
    CHECK((uintptr_t)memory % alignment == 0);
    *(size_t *)held -= size;
    free_aligned(memory);
}

static void all_memory_is_the_hosts(void) {
    size_t held = 0;
    const carom_allocator hooks = {allocate, release, &held}, half = {allocate, NULL, NULL};
    FAILS(CAROM_BAD_ARGUMENT, "both", carom_set_allocator(&half));
    OK(carom_set_allocator(&hooks));
    carom_world *world = new_world();
    for (int i = 0; i < 100; i++)
        add_box(world, (float)i, 20);
    step(world);
    CHECK(held > 10000 && held == carom_allocated_bytes());
    FAILS(CAROM_BAD_COMMAND, "before anything else", carom_set_allocator(NULL));
    carom_world_free(world);
    CHECK(held == 0);
    OK(carom_set_allocator(NULL));
}

/// As the header says to.
static void set_default_float_mode(void) {
#ifdef __MINGW32__
    _mm_setcsr(0x1f80);
#else
    fesetenv(FE_DFL_ENV);
#endif
}

static void another_float_mode_is_refused(carom_world *world) {
    const carom_events *events;
    fesetround(FE_UPWARD);
    FAILS(CAROM_FLOAT_MODE, "fesetenv", carom_world_step(world, &events));
    set_default_float_mode();
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    const carom_body_def def = carom_default_body_def();
    FAILS(CAROM_FLOAT_MODE, "fesetenv", carom_verify(CAROM_API_VERSION));
    FAILS(CAROM_FLOAT_MODE, "fesetenv", carom_world_add_later(world, &def));
    set_default_float_mode();
#endif
    CHECK(step(world)->tick == 1);
}

static uint64_t tick_tock(void *now) { return *(uint64_t *)now += 5; }

static void steps_are_timed_and_trimmed(carom_world *world) {
    uint64_t now = 0;
    const carom_body body = add_box(world, 40, 44);
    OK(carom_world_set_clock(world, tick_tock, &now));
    OK(carom_world_set_simd(world, "scalar"));
    OK(carom_world_set_report(world, CAROM_REPORT_HITS));
    OK(carom_world_move(world, body, carom_by(0, 1)));
    const carom_events *events = step(world);
    CHECK(events->hit_count == 1 && events->moved_count == 0);
    CHECK(strcmp(events->phases[1].name, "moves") == 0 && events->phases[1].count == 1 &&
          events->phases[1].nanoseconds == 5);
    OK(carom_world_set_clock(world, NULL, NULL));
    CHECK(step(world)->phases[1].nanoseconds == 0);
}

static void *query_and_fail(void *world) {
    carom_cast_hit hit;
    CHECK(*carom_last_error() == 0);
    for (int i = 0; i < 500; i++) {
        OK(carom_world_ray(world, NULL, carom_v(0, 44), carom_v(160, 44), &hit));
        CHECK(hit.b.kind == CAROM_TARGET_BODY);
    }
    FAILS(CAROM_BAD_ARGUMENT, "found", carom_world_ray(world, NULL, hit.point, hit.point, NULL));
    return NULL;
}

static void threads_query_together_and_have_their_own_errors(carom_world *world) {
    pthread_t threads[4];
    add_box(world, 20, 44);
    FAILS(CAROM_BAD_ARGUMENT, "events", carom_world_step(world, NULL));
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, query_and_fail, world) == 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    CHECK(strstr(carom_last_error(), "events") != NULL);
}

int main(void) {
    OK(carom_verify(CAROM_API_VERSION));
    CHECK(strchr(carom_version(), '.') != NULL && carom_simulation_version() > 0);
    all_memory_is_the_hosts();
    carom_world *world = new_world();
    another_float_mode_is_refused(world);
    steps_are_timed_and_trimmed(world);
    threads_query_together_and_have_their_own_errors(world);
    carom_world_free(world);
    return 0;
}
