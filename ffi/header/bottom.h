/// A vector.
static inline carom_vec2 carom_v(float x, float y) {
    carom_vec2 v = {x, y};
    return v;
}

/// A move with no turn.
static inline carom_move carom_by(float x, float y) {
    carom_move motion = {{x, y}, 0, 0};
    return motion;
}

/// Whether two handles name one body.
static inline bool carom_same_body(carom_body a, carom_body b) {
    return a.slot == b.slot && a.generation == b.generation;
}

#ifdef __cplusplus
#define CAROM_NULL_ nullptr
#else
#define CAROM_NULL_ NULL
#endif

/// A point.
static inline carom_shape carom_point(void) {
    carom_shape shape = {CAROM_SHAPE_POINT, 0, {0, 0}, {0, 0}, CAROM_NULL_, 0, CAROM_NULL_};
    return shape;
}

/// A centred box of this full width and height.
static inline carom_shape carom_box(float width, float height) {
    carom_shape shape = {CAROM_SHAPE_BOX, 0, {width, height}, {0, 0}, CAROM_NULL_, 0, CAROM_NULL_};
    return shape;
}

/// A centred circle.
static inline carom_shape carom_circle(float radius) {
    carom_shape shape = {CAROM_SHAPE_CIRCLE, radius, {0, 0}, {0, 0}, CAROM_NULL_, 0, CAROM_NULL_};
    return shape;
}

/// A capsule around the segment from `a` to `b`.
static inline carom_shape carom_capsule(carom_vec2 a, carom_vec2 b, float radius) {
    carom_shape shape = {CAROM_SHAPE_CAPSULE, radius, a, b, CAROM_NULL_, 0, CAROM_NULL_};
    return shape;
}

/// A polygon. It points to `points`.
static inline carom_shape carom_polygon(const carom_vec2 *points, size_t count) {
    carom_shape shape = {CAROM_SHAPE_POLYGON, 0, {0, 0}, {0, 0}, points, count, CAROM_NULL_};
    return shape;
}

/// A chain. It points to `points`.
static inline carom_shape carom_chain(const carom_vec2 *points, size_t count) {
    carom_shape shape = {CAROM_SHAPE_CHAIN, 0, {0, 0}, {0, 0}, points, count, CAROM_NULL_};
    return shape;
}

/// A shape that `carom_prepared_new` made.
static inline carom_shape carom_prepared_shape(const carom_prepared *prepared) {
    carom_shape shape = {CAROM_SHAPE_PREPARED, 0, {0, 0}, {0, 0}, CAROM_NULL_, 0, prepared};
    return shape;
}

#undef CAROM_NULL_

/// A shape at a position, not turned.
static inline carom_placed carom_at(carom_shape shape, float x, float y) {
    carom_placed placed = {shape, {{x, y}, 0}};
    return placed;
}

// The defaults of each definition, such as `carom_body_def carom_default_body_def(void)`. They are compiled into your
// program, so that the size is the one that it knows. If one fails, its size is zero, which every call refuses.
#define CAROM_DEFAULT_(name)                                                                                           \
    static inline carom_##name carom_default_##name(void) {                                                            \
        carom_##name def;                                                                                              \
        def.size = 0;                                                                                                  \
        carom_##name##_init(&def, sizeof def);                                                                         \
        return def;                                                                                                    \
    }
CAROM_DEFAULT_(world_def)
CAROM_DEFAULT_(body_def)
CAROM_DEFAULT_(filter)
CAROM_DEFAULT_(level_def)
CAROM_DEFAULT_(kind_def)
CAROM_DEFAULT_(static_def)
CAROM_DEFAULT_(load_def)
#ifdef CAROM_NET
CAROM_DEFAULT_(connect_def)
#endif
#undef CAROM_DEFAULT_

// An error here means that a packing option or pragma has changed the layout that the library was built with.
#define CAROM_SIZE_(name, bytes) typedef char carom_size_of_##name[sizeof(carom_##name) == (bytes) ? 1 : -1]
CAROM_SIZE_(contact, 64);
CAROM_SIZE_(hit, 72);
CAROM_SIZE_(state, 48);
CAROM_SIZE_(cast_hit, 56);
CAROM_SIZE_(overlap, 48);
CAROM_SIZE_(closest, 56);
CAROM_SIZE_(move, 16);
CAROM_SIZE_(placed, sizeof(void *) == 8 ? 64 : 48);
#undef CAROM_SIZE_

#endif // CAROM_H
