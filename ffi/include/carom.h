// Carom: deterministic 2D collision for games, in your process or on a server. C99 and C++. MIT OR Apache-2.0.
//
// This header is the reference. It is generated: change ffi/src or ffi/header, and run
//     CAROM_UPDATE=1 cargo test -p carom-ffi header
//
// Calls
//   A function takes its receiver, its inputs, and then its outputs, which only success writes. It returns a status,
//   and carom_last_error() has the message. Null is refused wherever a comment does not allow it, except for an empty
//   array and in a _free function. Any other pointer must be valid and aligned: an array holds its count, a string is
//   UTF-8 and ends in a zero, and an object has not been freed. Inputs are not kept after the call. A callback must
//   not throw, jump out or call Carom. Running out of memory aborts the process.
//
// Definitions and records
//   A struct that starts with `size` is a definition: start from its carom_default_ function, and set what you need.
//   Later releases add fields only at its end. Every other struct that you declare keeps its layout for ever.
//
// Units
//   Lengths are the level's, y points down, and angles are degrees. Numbers must be finite and within 1,048,576.
//
// Threads
//   A call that takes `carom_world *` needs that world to itself. Calls that take `const carom_world *` may run
//   together, each with a buffer of its own. Separate worlds are independent, and any thread may use a level. The
//   library starts no thread, except one for each online world.
//
// Floating point
//   Results are the same bits everywhere only in the default floating-point mode, so in any other a call fails with
//   CAROM_FLOAT_MODE. Audio code and linking with -ffast-math change the mode; fesetenv(FE_DFL_ENV) restores it.
//   MinGW's does not, so there call _mm_setcsr(0x1f80).
//   A world that is made with CAROM_WORLD_SET_FLOAT_MODE does that itself, in each call that takes it.

#ifndef CAROM_H
#define CAROM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Define this yourself to add an import attribute or a calling annotation to every function.
#ifndef CAROM_API
#define CAROM_API
#endif

/// Rises when the header gains something. Nothing is ever changed or taken away.
#define CAROM_API_VERSION 2

/// In a `carom_state`: the body stands on something.
#define CAROM_GROUNDED 1

/// In a `carom_state`: in the last step it hit a surface too steep to be ground or ceiling.
#define CAROM_WALL 2

/// In a `carom_state`: in the last step it hit a ceiling.
#define CAROM_CEILING 4

/// In a `carom_state`: a solid body pushed it against something blocking, and has not let go.
#define CAROM_CRUSHED 8

/// As the `bounce` or `friction` of a `carom_surface`: the ball's own.
#define CAROM_BALLS_OWN -1.0

/// The empty kind of tile, in every grid.
#define CAROM_TILE_EMPTY 0

/// The first of the default kinds.
#define CAROM_TILE_SOLID 1

/// The second of the default kinds.
#define CAROM_TILE_ONE_WAY 2

/// The third of the default kinds, a trigger.
#define CAROM_TILE_HAZARD 3

/// Reports the `stayed` array. What is not reported costs nothing, and changes nothing in the world.
#define CAROM_REPORT_STAYS 1

/// Reports the `moved` array.
#define CAROM_REPORT_MOVED 2

/// Reports the normal and depth of contacts.
#define CAROM_REPORT_NORMALS 4

/// Reports the `hits` array.
#define CAROM_REPORT_HITS 8

/// Reports everything.
#define CAROM_REPORT_ALL 15

/// Lets a world be made and used in any floating-point mode, such as flush-to-zero: each call on it sets the default
/// mode, and puts yours back before it returns. Callbacks run in the default mode. For x86-64 and ARM64.
#define CAROM_WORLD_SET_FLOAT_MODE 1

/// In a `carom_body_def`: a solid body blocks from one side only.
#define CAROM_BODY_ONE_WAY 1

/// In a `carom_body_def`: a ball bounces off other balls that have this flag, rather than overlap them.
#define CAROM_BODY_HITS_BALLS 2

/// In a `carom_body_def`: a ball stays where it is until it is released.
#define CAROM_BODY_HELD 4

/// In a `carom_move`: ignores the one-way surfaces that the body stands on.
#define CAROM_MOVE_DROP 1

/// In a `carom_filter`: rays, casts and closest points meet triggers too. Points and overlaps always find them.
#define CAROM_FILTER_TRIGGERS 1

/// In a `carom_filter`: leaves out the bodies that are not solid.
#define CAROM_FILTER_NO_BODIES 2

/// In a `carom_filter`: sees the bodies as they were at `time`. Online, only a backend may, and it waits for the server.
#define CAROM_FILTER_PAST 4

#if defined(CAROM_NET)
/// For `carom_world_send`: every backend. Players can reach no one else.
#define CAROM_TO_BACKENDS 0
#endif

#if defined(CAROM_NET)
/// For `carom_world_send`: every other member.
#define CAROM_TO_EVERYONE 4294967295
#endif

/// What came of a call. After anything but `CAROM_OK`, `carom_last_error` names the cause, and the call has written
/// no result and changed nothing.
enum carom_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It worked.
    CAROM_OK = 0,
    /// A null pointer, an unknown enum value or flag, a definition that is too short, or text that is not UTF-8.
    CAROM_BAD_ARGUMENT = 1,
    /// A number is not finite or is past a limit, or the level has no such cell, kind, static or marker.
    CAROM_OUT_OF_RANGE = 2,
    /// A shape is impossible, or cannot be used here.
    CAROM_BAD_SHAPE = 3,
    /// A handle's body was removed or never existed, or online is out of sight.
    CAROM_STALE_HANDLE = 4,
    /// A time is outside the history.
    CAROM_TOO_OLD = 5,
    /// The call makes no sense for this body or world.
    CAROM_BAD_COMMAND = 6,
    /// A level, rules file or snapshot is damaged, or does not belong here.
    CAROM_BAD_DATA = 7,
    /// A file cannot be read.
    CAROM_UNREADABLE = 8,
    /// The library is older than the header, or shares no protocol with the server.
    CAROM_WRONG_VERSION = 9,
    /// This thread's floating-point mode would change results.
    CAROM_FLOAT_MODE = 10,
    /// A fault in Carom stopped the call. If the call was on a world, that world is now poisoned.
    CAROM_PANIC = 11,
    /// An earlier call on this world panicked. All that it can still do is be freed.
    CAROM_POISONED = 12,
    /// Online: the server cannot be reached, or the session is over.
    CAROM_DISCONNECTED = 13,
    /// Online: the certificate is not the one trusted, or the token, the role or the room's rules do not allow this.
    CAROM_FORBIDDEN = 14,
    /// Online: the server or a queue is full. Try again later.
    CAROM_BUSY = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_status carom_status;
#else
typedef uint32_t carom_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The sort of thing that a `carom_target` is.
enum carom_target_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Nothing: the query found nothing, and the rest of its record is zero.
    CAROM_TARGET_NONE = 0,
    CAROM_TARGET_TILE = 1,
    CAROM_TARGET_STATIC = 2,
    CAROM_TARGET_BODY = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_target_kind carom_target_kind;
#else
typedef uint32_t carom_target_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a drawn line or circle stands for. Later releases may add more.
enum carom_style
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A solid tile or static.
    CAROM_STYLE_SOLID = 0,
    /// A one-way tile, static or body.
    CAROM_STYLE_ONE_WAY = 1,
    /// A trigger tile or static.
    CAROM_STYLE_TRIGGER = 2,
    /// A body that blocks nothing.
    CAROM_STYLE_BODY = 3,
    /// A solid body.
    CAROM_STYLE_SOLID_BODY = 4,
    /// The normal of a hit in the last step.
    CAROM_STYLE_HIT = 5,
    /// The normal of a contact in the last step.
    CAROM_STYLE_CONTACT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_style carom_style;
#else
typedef uint32_t carom_style;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a `carom_shape` is, and so which of its fields count.
enum carom_shape_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A point. As a body it is a locator, which finds its tile by one division.
    CAROM_SHAPE_POINT = 0,
    /// A centred rectangle of the full width and height `a`.
    CAROM_SHAPE_BOX = 1,
    /// A centred circle of `radius`.
    CAROM_SHAPE_CIRCLE = 2,
    /// Everything within `radius` of the segment from `a` to `b`.
    CAROM_SHAPE_CAPSULE = 3,
    /// The polygon of `points`, in either winding. That of a body or a query must be convex.
    CAROM_SHAPE_POLYGON = 4,
    /// The line through `points`, with no thickness. It cannot be a body.
    CAROM_SHAPE_CHAIN = 5,
    /// The shape in `prepared`.
    CAROM_SHAPE_PREPARED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_shape_kind carom_shape_kind;
#else
typedef uint32_t carom_shape_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a tile kind or a static does to a moving body.
enum carom_blocking
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Blocks from all sides.
    CAROM_SOLID = 0,
    /// Blocks only a body that starts wholly on its open side and moves against it.
    CAROM_ONE_WAY = 1,
    /// Blocks nothing, and reports contacts.
    CAROM_TRIGGER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_blocking carom_blocking;
#else
typedef uint32_t carom_blocking;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a body does on meeting something blocking.
enum carom_response
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Passes if it is a point, and otherwise slides.
    CAROM_RESPONSE_DEFAULT = 0,
    /// Goes through, and reports contacts.
    CAROM_RESPONSE_PASS = 1,
    /// Ends its move there.
    CAROM_RESPONSE_STOP = 2,
    /// Goes on along the surface.
    CAROM_RESPONSE_SLIDE = 3,
    /// A character controller for platformers: it keeps its pace on slopes, climbs steps and rides solid bodies.
    CAROM_RESPONSE_WALK = 4,
    /// A circle that every step advances by its velocity, and that bounces.
    CAROM_RESPONSE_BALL = 5,
    /// Kinematic: it is never blocked. It blocks, carries and pushes other bodies, as a moving platform or door does.
    CAROM_RESPONSE_SOLID = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_response carom_response;
#else
typedef uint32_t carom_response;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Where a new body starts. Online, a room's rules say which of these a player may use.
enum carom_start
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// At `pose`.
    CAROM_START_AT_POSE = 0,
    /// At the level's `marker`, or if that is null at a spawn marker: one with "spawn" in its name or class. If it would
    /// be in the floor, it stands on it.
    CAROM_START_AT_MARKER = 1,
    /// Where the body `anchor` is, as a bullet does.
    CAROM_START_AT_ANCHOR = 2,
    /// Attached to the body `anchor`, with `pose` as its offset.
    CAROM_START_ATTACHED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_start carom_start;
#else
typedef uint32_t carom_start;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How much of an answer each query of a batch needs.
enum carom_want
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The earliest hit, or the deepest overlap.
    CAROM_WANT_FIRST = 0,
    /// One at most, whichever is cheapest to be sure of.
    CAROM_WANT_ANY = 1,
    /// Each cell, static and body once, in order.
    CAROM_WANT_ALL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_want carom_want;
#else
typedef uint32_t carom_want;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a `carom_notice` tells of. Later releases may add more.
enum carom_notice_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// `body` came into sight, or its definition or owner changed.
    CAROM_NOTICE_APPEARED = 1,
    /// `body` was removed, or went out of sight.
    CAROM_NOTICE_GONE = 2,
    /// `carom_world_add_later` made `body`.
    CAROM_NOTICE_ADDED = 3,
    /// The server refused a command or a move, with `status`, for the reason in `data`.
    CAROM_NOTICE_REFUSED = 4,
    /// `member` sent the game message in `data`.
    CAROM_NOTICE_MESSAGE = 5,
    /// For backends: `member`, whose name is in `data`, is in the room.
    CAROM_NOTICE_MEMBER_PRESENT = 6,
    /// For backends: `member` lost its connection, and may come back.
    CAROM_NOTICE_MEMBER_ABSENT = 7,
    /// For backends: `member` left for good.
    CAROM_NOTICE_MEMBER_LEFT = 8,
    /// The connection was lost, for the reason in `data`, and another is being tried.
    CAROM_NOTICE_RECONNECTING = 9,
    /// The connection is back, and so are this client's bodies.
    CAROM_NOTICE_RESUMED = 10,
    /// The connection is back too late, or the client is in another room: it is now `member`, and has no bodies.
    CAROM_NOTICE_REJOINED = 11,
    /// The server is shutting down.
    CAROM_NOTICE_DRAINING = 12,
    /// The chunk whose id is in `user` was added, or came near.
    CAROM_NOTICE_CHUNK_APPEARED = 32,
    /// The chunk whose id is in `user` was removed, or is now far away.
    CAROM_NOTICE_CHUNK_GONE = 33,
    /// The server took up a changed map. `carom_world_get_def` now gives that level.
    CAROM_NOTICE_LEVEL_CHANGED = 34,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_notice_kind carom_notice_kind;
#else
typedef uint32_t carom_notice_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

#if defined(CAROM_NET)
/// What a client may do in its room.
enum carom_role
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
#if defined(CAROM_NET)
    /// Adds and moves bodies of its own within the room's rules, and sees what is near them.
    CAROM_ROLE_PLAYER = 0,
#endif
#if defined(CAROM_NET)
    /// May do anything.
    CAROM_ROLE_BACKEND = 1,
#endif
#if defined(CAROM_NET)
    /// Only looks.
    CAROM_ROLE_SPECTATOR = 2,
#endif
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum carom_role carom_role;
#else
typedef uint32_t carom_role;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus
#endif

/// Holds results of any length, until the next call that is given it. Keep one for each thread that queries, and its
/// memory is reused.
typedef struct carom_buffer carom_buffer;

/// Tiles and statics, with the names that a map gave them. It never changes, so any worlds and threads may share it.
typedef struct carom_level carom_level;

/// A shape that has been checked, cleaned and split once, for polygons that many calls use.
typedef struct carom_prepared carom_prepared;

/// The rooms of an LDtk or Tiled world. They never change, so any threads may share them.
typedef struct carom_rooms carom_rooms;

/// All that has changed in a world, without its level. It shares the history with the world, so taking one and going
/// back to it cost the same however long that is. It never changes, and may outlive its world.
typedef struct carom_snapshot carom_snapshot;

/// A level and the bodies in it, in this process or on a server.
typedef struct carom_world carom_world;

/// The host's allocator. Any thread that calls Carom may call these, and so may the thread of an online world.
typedef struct carom_allocator {
    /// Gives `size` bytes aligned to `alignment`, a power of two. If it gives null, the process aborts.
    void *(*allocate)(size_t size, size_t alignment, void *user);
    /// Takes back what `allocate` gave for this size and alignment.
    void (*release)(void *memory, size_t size, size_t alignment, void *user);
    /// Passed to both.
    void *user;
} carom_allocator;

/// A point or a displacement, in the level's units. y points down.
typedef struct carom_vec2 {
    float x;
    float y;
} carom_vec2;

/// A shape in its own frame. Make one with `carom_box`, `carom_circle` and the like, at the end of this header. What
/// it points to need last only for the call that takes it.
typedef struct carom_shape {
    /// A `carom_shape_kind`.
    uint32_t kind;
    float radius;
    struct carom_vec2 a;
    struct carom_vec2 b;
    const struct carom_vec2 *points;
    size_t point_count;
    const struct carom_prepared *prepared;
} carom_shape;

/// Where a shape is, and how it is turned about that point.
typedef struct carom_pose {
    struct carom_vec2 at;
    /// Degrees. Positive turns +x toward +y.
    float angle;
} carom_pose;

/// A shape at a pose.
typedef struct carom_placed {
    struct carom_shape shape;
    struct carom_pose pose;
} carom_placed;

/// An upright rectangle.
typedef struct carom_rect {
    struct carom_vec2 top_left;
    struct carom_vec2 bottom_right;
} carom_rect;

/// Bytes in memory.
typedef struct carom_bytes {
    const uint8_t *data;
    size_t size;
} carom_bytes;

/// How a tile kind, a static or a solid body treats what meets it.
typedef struct carom_surface {
    /// If it is one-way, the side from which it blocks. Zero, the default, is the world's `up`.
    struct carom_vec2 open_side;
    /// Replaces a ball's bounce: 0 to 1. The default is `CAROM_BALLS_OWN`.
    float bounce;
    /// Replaces a ball's friction. The default is `CAROM_BALLS_OWN`.
    float friction;
    /// Speed added along the normal to a ball that strikes it, in units a second, as by a bumper.
    float kick;
} carom_surface;

/// What a cell of the tile grid can hold. Start from `carom_default_kind_def()`.
typedef struct carom_kind_def {
    uint32_t size;
    /// A `carom_blocking`. The default is `CAROM_SOLID`.
    uint32_t blocking;
    /// The layers that it is on. The default is 1.
    uint32_t layer;
    struct carom_surface surface;
    /// A name for people.
    const char *name;
    /// The convex part of the cell that it fills, with the cell running from (0, 0) to (1, 1). Null fills it all.
    const struct carom_vec2 *outline;
    size_t outline_count;
    /// How fast its surface runs, as a conveyor does, in units a second.
    struct carom_vec2 surface_velocity;
    /// For a trigger: the layers that a ball is put on at the instant that it enters. Zero leaves them.
    uint32_t ball_layer;
    /// For a trigger: the same for the ball's mask.
    uint32_t ball_mask;
} carom_kind_def;

/// A fixed shape. Start from `carom_default_static_def()`.
typedef struct carom_static_def {
    uint32_t size;
    /// A `carom_blocking`. The default is `CAROM_SOLID`.
    uint32_t blocking;
    /// Any shape but a point. A concave polygon is split inside, and keeps one identity.
    struct carom_shape shape;
    struct carom_pose pose;
    struct carom_surface surface;
    /// Yours, and given back with every result. In a Tiled map it is the object's id.
    uint64_t user;
    /// The layers that it is on. The default is 1.
    uint32_t layer;
    /// Zero.
    uint32_t reserved;
    /// How fast its surface runs, as a conveyor does, in units a second.
    struct carom_vec2 surface_velocity;
    /// For a trigger: the layers that a ball is put on at the instant that it enters. Zero leaves them.
    uint32_t ball_layer;
    /// For a trigger: the same for the ball's mask.
    uint32_t ball_mask;
} carom_static_def;

/// A level to build: a tile grid, statics, or both. Start from `carom_default_level_def()`.
typedef struct carom_level_def {
    uint32_t size;
    /// Zero.
    uint32_t reserved;
    /// The tiles as text, with a newline between rows, in place of `columns`, `rows`, `cells` and `kinds`. A dot is
    /// empty, `#` solid, `=` one-way and `^` a hazard. A slash and a backslash are slopes, of the kinds 4 and 5.
    const char *text;
    /// The size of the tile grid. With no columns and no text there is none.
    uint32_t columns;
    uint32_t rows;
    /// The default is 16 by 16.
    struct carom_vec2 cell_size;
    /// The top-left corner of cell (0, 0).
    struct carom_vec2 origin;
    /// The kind of each cell, row after row. Null leaves them empty.
    const uint8_t *cells;
    /// The kinds, numbered from 1. With none they are the `CAROM_TILE_` defaults.
    const struct carom_kind_def *kinds;
    size_t kind_count;
    /// The statics. Their ids count up from 0, or from the last of `base`.
    const struct carom_static_def *statics;
    size_t static_count;
    /// A level to start from, or null. Its statics and names are kept, and so are its tiles unless others are given.
    const struct carom_level *base;
} carom_level_def;

/// How to load a map. Start from `carom_default_load_def()`.
typedef struct carom_load_def {
    uint32_t size;
    /// Zero.
    uint32_t reserved;
    /// The map itself, if it is in memory. Then no file is opened, and the path only names it.
    struct carom_bytes bytes;
    /// The text of a rules file, which says what collides. Null means the default rules.
    const char *rules;
    /// Supplies files in place of the disk, from a game's archive for instance. It gives false if there is no such
    /// file. The contents need last only until it is called again or the load ends. Folders are parted by `/`, on
    /// Windows too.
    bool (*read)(const char *path, struct carom_bytes *contents, void *user);
    /// Passed to `read`.
    void *user;
    /// Lowers the limit on a level's unpacked size, for maps from strangers. Zero leaves it at 512 MiB.
    uint64_t max_bytes;
    /// The length of a pixel in the level's units, which is the `unit` for its worlds. Zero leaves it to the rules.
    float scale;
    /// 1 negates y, for worlds whose `up` is (0, 1). Zero leaves it to the rules.
    uint32_t y_up;
} carom_load_def;

/// A custom property, as text. The members of a nested value are named "outer.inner".
typedef struct carom_property {
    const char *name;
    const char *value;
} carom_property;

/// What a map says about a static or a marker. No string is null, though any may be empty.
typedef struct carom_label {
    const char *name;
    /// The class of the object or tile.
    const char *type_name;
    /// For a static, the kind that the rules gave it: "solid", "one_way", or a name of the game's.
    const char *kind;
    /// The map's layer that it was on.
    const char *layer;
    const struct carom_property *properties;
    uint32_t property_count;
    /// The id of its Tiled object, a number made from the `iid` of its LDtk entity, or zero.
    uint32_t id;
} carom_label;

/// A named place, such as a spawn point: a point object in Tiled, or an entity in LDtk.
typedef struct carom_marker {
    struct carom_label label;
    struct carom_vec2 at;
    /// The rectangle of an entity.
    struct carom_rect bounds;
} carom_marker;

/// What is in a level. The library owns it, and later releases may add fields at the end.
typedef struct carom_level_info {
    /// The rectangle around the tiles and statics.
    struct carom_rect bounds;
    /// The tile grid, or zeros.
    uint32_t columns;
    uint32_t rows;
    struct carom_vec2 cell_size;
    struct carom_vec2 origin;
    /// The number of tile kinds, the empty one included.
    uint32_t kind_count;
    uint32_t static_count;
    /// The label of each static, by id.
    const struct carom_label *labels;
    const struct carom_marker *markers;
    size_t marker_count;
    /// What loading repaired, skipped or guessed. Show these to the map's author.
    const char *const *warnings;
    size_t warning_count;
    /// A hash of the tiles and statics.
    uint64_t hash;
} carom_level_info;

/// One LDtk level, or one map of a Tiled world.
typedef struct carom_room {
    /// The level's identifier, or the map's file name without its extension.
    const char *name;
    /// The level's `iid`, or the map's path from the folder of its world.
    const char *id;
    /// Its collision and markers, in its own coordinates. Do not free it.
    const struct carom_level *level;
    /// The rooms at its depth that it touches, even at a corner, or overlaps: places in the array of rooms.
    const size_t *neighbours;
    size_t neighbour_count;
    /// Where the origin of `level` lies in the world.
    struct carom_vec2 offset;
    /// The rectangle that it has in the world.
    struct carom_rect bounds;
    /// LDtk's depth. Rooms at different depths may lie on top of each other.
    int32_t depth;
} carom_room;

/// What is in a world of rooms. The library owns it, and later releases may add fields at the end.
typedef struct carom_rooms_info {
    /// In the order of their file.
    const struct carom_room *rooms;
    size_t room_count;
    /// What loading repaired, skipped or guessed, in the world's files and in each room.
    const char *const *warnings;
    size_t warning_count;
} carom_rooms_info;

/// What is fixed when a world is made. Start from `carom_default_world_def()`.
typedef struct carom_world_def {
    uint32_t size;
    /// `CAROM_REPORT_` flags. The default is all.
    uint32_t report;
    /// The level, or null for empty space.
    const struct carom_level *level;
    /// The direction away from the ground. The default is (0, -1).
    struct carom_vec2 up;
    /// The acceleration of balls, in units a second squared. The default is none.
    struct carom_vec2 gravity;
    /// Steps a second, which only balls need. The default is 60.
    float rate;
    /// How many parts a ball's step has. The default is 4.
    uint32_t substeps;
    /// How many ticks back a query may look. The default is 0: history is off.
    uint32_t history;
    /// The length of a pixel in your units, which scales every tolerance. The default is 1; in metres, try 1/64.
    float unit;
    /// The most bodies. The default is the limit, 4,194,304.
    uint32_t max_bodies;
    /// The most contacts, beyond which new enters wait. The default is the limit, 16,777,216.
    uint32_t max_contacts;
    /// `CAROM_WORLD_` flags. The default is none.
    uint32_t flags;
    /// Zero.
    uint32_t reserved;
} carom_world_def;

/// Names a body for as long as it exists. Afterwards it is an error to use, and never another body. All zero is no body.
typedef struct carom_body {
    /// A small number that no other living body has, fit for indexing an array of your own.
    uint32_t slot;
    /// Tells this body from others that had its slot. A real body's is never zero.
    uint32_t generation;
} carom_body;

/// A body to add. Start from `carom_default_body_def()`.
typedef struct carom_body_def {
    uint32_t size;
    /// A `carom_response`.
    uint32_t response;
    /// A point, which is the default, or a box, circle, capsule or convex polygon.
    struct carom_shape shape;
    struct carom_pose pose;
    /// A `carom_start`.
    uint32_t start;
    /// See `carom_start`.
    const char *marker;
    /// See `carom_start`.
    struct carom_body anchor;
    /// Yours, and given back with every result.
    uint64_t user;
    /// The layers that it is on. The default is 1.
    uint32_t layer;
    /// The layers that it meets. Two bodies interact when each one's mask meets the other's layer. The default is all.
    uint32_t mask;
    /// Bodies of one non-zero group ignore each other.
    uint32_t group;
    /// `CAROM_BODY_` flags.
    uint32_t flags;
    /// The steepest ground, in degrees. The default is 45.
    float max_slope;
    /// For a walker: how far down it looks for ground to stick to.
    float snap;
    /// For a walker: the highest step that it climbs.
    float step_up;
    /// For a body that stops: the layers whose first body ends its move, as with a bullet.
    uint32_t stop_at;
    /// For a solid body.
    struct carom_surface surface;
    /// For a ball: units a second.
    struct carom_vec2 velocity;
    /// For a ball: degrees a second.
    float spin;
    /// For a ball: restitution, the share of its speed into a surface that it gets back, 0 to 1.
    float bounce;
    /// For a ball: the coefficient of friction, which trades sliding for spin.
    float friction;
    /// Shares out separation, and for a ball matters for impulses and between balls. The default is 1.
    float mass;
    /// For a ball: the share of the world's gravity that it feels. The default is 1.
    float gravity_scale;
    /// The layers whose bodies block it, as solid ones do.
    uint32_t block_mask;
    /// The layers whose bodies it shoves along, as far as they have room.
    uint32_t push_mask;
    /// The layers whose bodies are moved apart from it after the moves, as in a crowd.
    uint32_t separate_mask;
    /// The most that a step moves it out of what it is inside.
    float push_out;
    /// How far a move is shifted to pass a corner.
    float corner;
    /// For a ball: its speed falls by e to the minus this in a second.
    float damping;
    /// Its own up. Zero, the default, is the world's.
    struct carom_vec2 up;
    /// For a solid body: how fast its surface runs, as a conveyor does, in units a second.
    struct carom_vec2 surface_velocity;
} carom_body_def;

/// A displacement to ask for.
typedef struct carom_move {
    struct carom_vec2 by;
    /// Degrees to turn on the way.
    float turn;
    /// `CAROM_MOVE_DROP`, or zero.
    uint32_t flags;
} carom_move;

/// A cell of the tile grid.
typedef struct carom_cell {
    int32_t column;
    int32_t row;
} carom_cell;

/// A tile, static or body that something met. Fields that do not apply are zero.
typedef struct carom_target {
    /// A `carom_target_kind`.
    uint32_t kind;
    /// A tile's kind, or a static's id.
    uint32_t index;
    /// A body's handle.
    struct carom_body body;
    /// A tile's cell.
    struct carom_cell cell;
    /// A body's or static's user data.
    uint64_t user;
} carom_target;

/// An overlap that began, went on or ended. Of two bodies, `a` is the one with the lower slot.
typedef struct carom_contact {
    /// The body. In an exit it may have been removed.
    struct carom_body a;
    uint64_t a_user;
    /// What it overlaps. All the tiles of one kind make one contact, which names the cell most overlapped.
    struct carom_target b;
    /// Out of `b`. Zero in an exit, and when normals are not reported.
    struct carom_vec2 normal;
    /// How far `a` would have to go along the normal to be out. Zero if it has passed through.
    float depth;
    /// For an enter by moving, the fraction of the step at which the overlap began.
    float t;
} carom_contact;

/// A surface that blocked a move.
typedef struct carom_hit {
    /// The body that moved.
    struct carom_body a;
    uint64_t a_user;
    /// What blocked it.
    struct carom_target b;
    struct carom_vec2 point;
    /// Out of `b`.
    struct carom_vec2 normal;
    /// The fraction of the move that was done. For a ball in flight, the fraction of the step.
    float t;
    /// For a ball, how fast it met the surface, in units a second.
    float speed;
} carom_hit;

/// Where a body is, and what it is up against.
typedef struct carom_state {
    struct carom_body body;
    uint64_t user;
    struct carom_vec2 at;
    /// Degrees.
    float angle;
    /// `CAROM_GROUNDED`, `CAROM_WALL`, `CAROM_CEILING` and `CAROM_CRUSHED`.
    uint32_t flags;
    /// A ball's velocity, in units a second.
    struct carom_vec2 velocity;
    /// A ball's spin, in degrees a second.
    float spin;
    /// Zero.
    uint32_t reserved;
} carom_state;

/// The work of one part of a step.
typedef struct carom_phase {
    /// "solids", "moves", "balls", "pairs", "contacts" or "report". Later releases may have others.
    const char *name;
    /// How many bodies, pairs or records it dealt with.
    uint64_t count;
    /// How long it took, if the world has a clock.
    uint64_t nanoseconds;
} carom_phase;

/// News that is not a contact, a hit or a move. Offline there is only `CAROM_NOTICE_ADDED`.
/// Fields that do not apply are zero.
typedef struct carom_notice {
    /// A `carom_notice_kind`.
    uint32_t kind;
    /// A `carom_status`.
    uint32_t status;
    struct carom_body body;
    /// The user data of a body that appeared or was added, or whose adding was refused.
    uint64_t user;
    /// The tick at which the server got a message.
    uint64_t tick;
    uint32_t member;
    /// Zero.
    uint32_t reserved;
    /// Never null. A zero follows the last byte, so text can be used as it is.
    struct carom_bytes data;
} carom_notice;

/// The results of a step. They are the world's own memory, valid until its next step or its end, also while you change
/// it. Later releases may add arrays at the end.
typedef struct carom_events {
    /// The number of the step. The first is 1.
    uint64_t tick;
    /// Overlaps that began. One that was crossed within the step is in `exited` too, so read these first.
    const struct carom_contact *entered;
    size_t entered_count;
    /// Overlaps that went on.
    const struct carom_contact *stayed;
    size_t stayed_count;
    /// Overlaps that ended. Every enter gets exactly one exit.
    const struct carom_contact *exited;
    size_t exited_count;
    /// Each surface that blocked a move.
    const struct carom_hit *hits;
    size_t hit_count;
    /// Each body that was asked to move or was moved, by slot.
    const struct carom_state *moved;
    size_t moved_count;
    /// Offline: the work that the step did.
    const struct carom_phase *phases;
    size_t phase_count;
    /// What else happened, in order.
    const struct carom_notice *notices;
    size_t notice_count;
    /// Whether the contact limit made new enters wait.
    bool saturated;
} carom_events;

/// What a body was up against in the last step.
typedef struct carom_footing {
    /// What it stands on, if `grounded`.
    struct carom_target ground;
    /// Out of the ground.
    struct carom_vec2 normal;
    /// How fast the ground moved under it, in units a second. Add it to a jump to keep a lift's speed.
    struct carom_vec2 velocity;
    /// Out of the wall that it hit, or zero.
    struct carom_vec2 wall_normal;
    /// 1 if it stands on something, and otherwise 0.
    uint32_t grounded;
    /// Zero.
    uint32_t reserved;
} carom_footing;

/// Something that a point or a shape overlaps.
typedef struct carom_overlap {
    /// What it overlaps.
    struct carom_target b;
    /// Out of `b`.
    struct carom_vec2 normal;
    /// How far along the normal the shape would have to go to be out.
    float depth;
    /// 1 if `b` blocks from all sides, and otherwise 0.
    uint32_t solid;
} carom_overlap;

/// Overlaps in a buffer.
typedef struct carom_triggers {
    const struct carom_overlap *items;
    size_t count;
} carom_triggers;

/// Handles in a buffer.
typedef struct carom_bodies {
    const struct carom_body *items;
    size_t count;
} carom_bodies;

/// What a move would do.
typedef struct carom_trial {
    /// The state that the body would end in.
    struct carom_state end;
    /// What would block it, in a buffer.
    const struct carom_hit *hits;
    size_t hit_count;
} carom_trial;

/// A point of a path.
typedef struct carom_waypoint {
    struct carom_vec2 at;
    /// The body turns by the whole difference from the angle before, so 360 is a full turn.
    float angle;
    /// How many steps after the point before it is reached. At least 1.
    uint32_t ticks;
} carom_waypoint;

/// What a query sees. Start from `carom_default_filter()`, or pass null for that default.
typedef struct carom_filter {
    uint32_t size;
    /// `CAROM_FILTER_` flags.
    uint32_t flags;
    /// The layers to see. The default is all.
    uint32_t mask;
    /// A non-zero group not to see.
    uint32_t ignore_group;
    /// A body not to see.
    struct carom_body ignore;
    /// A time within the world's history: k is the end of tick k, and fractions lie between.
    double time;
} carom_filter;

/// Where a ray or a cast shape meets something.
typedef struct carom_cast_hit {
    /// What it meets.
    struct carom_target b;
    struct carom_vec2 point;
    /// Out of `b`. Zero if it starts inside.
    struct carom_vec2 normal;
    /// The fraction of the way.
    float t;
    /// 1 if it starts inside, and otherwise 0.
    uint32_t inside;
} carom_cast_hit;

/// The nearest thing to a point.
typedef struct carom_closest {
    /// What it is.
    struct carom_target b;
    /// Its nearest point. That is the point asked about, if it is inside.
    struct carom_vec2 point;
    /// Out of `b`. Zero if the point asked about is inside.
    struct carom_vec2 normal;
    float distance;
    /// 1 if the point asked about is inside, and otherwise 0.
    uint32_t inside;
} carom_closest;

/// The way from one point to another.
typedef struct carom_ray {
    struct carom_vec2 from;
    struct carom_vec2 to;
} carom_ray;

/// The answers to a batch of rays or casts, in a buffer.
typedef struct carom_cast_hits {
    /// The results of all the queries, one query after another.
    const struct carom_cast_hit *items;
    size_t count;
    /// For each query, the index in `items` just past its last result.
    const uint32_t *ends;
} carom_cast_hits;

/// The answers to a batch of points or shapes, laid out as in `carom_cast_hits`.
typedef struct carom_overlaps {
    const struct carom_overlap *items;
    size_t count;
    const uint32_t *ends;
} carom_overlaps;

/// The answers to a batch of closest points, laid out as in `carom_cast_hits`.
typedef struct carom_closests {
    const struct carom_closest *items;
    size_t count;
    const uint32_t *ends;
} carom_closests;

/// The size of a world. In a live room it is that of this client's copy.
typedef struct carom_world_info {
    /// The last step.
    uint64_t tick;
    uint64_t body_count;
    /// The level, which other worlds may share.
    uint64_t level_bytes;
    /// Bodies, waiting moves and tile edits.
    uint64_t body_bytes;
    /// Contacts and result arrays.
    uint64_t contact_bytes;
    uint64_t history_bytes;
    /// Indexes, and memory kept from step to step.
    uint64_t scratch_bytes;
} carom_world_info;

/// A line to draw.
typedef struct carom_drawn_line {
    struct carom_vec2 from;
    struct carom_vec2 to;
    /// A `carom_style`.
    uint32_t style;
} carom_drawn_line;

/// A circle to draw.
typedef struct carom_drawn_circle {
    struct carom_vec2 centre;
    float radius;
    /// A `carom_style`.
    uint32_t style;
} carom_drawn_circle;

/// The outlines of a part of a world, in a buffer. A capsule is two circles and two lines.
typedef struct carom_drawing {
    const struct carom_drawn_line *lines;
    size_t line_count;
    const struct carom_drawn_circle *circles;
    size_t circle_count;
} carom_drawing;

/// A level that lies at an offset in a world.
typedef struct carom_chunk {
    /// Counts up from 1.
    uint32_t id;
    /// The world's id for its level's static 0. The rest count up from that.
    uint32_t first_static;
    uint32_t static_count;
    /// 1 if it stands for one static from `carom_world_add_static`, and otherwise 0.
    uint32_t is_static;
    /// Where the origin of its level's coordinates is.
    struct carom_vec2 at;
    /// The world's cell in which its level's cell (0, 0) lies. Zero if it has no tiles.
    struct carom_cell first_cell;
} carom_chunk;

/// Chunks in a buffer.
typedef struct carom_chunks {
    const struct carom_chunk *items;
    size_t count;
} carom_chunks;

/// What `carom_world_migrate` could not keep, in a buffer, by the numbers that it had when it was saved.
typedef struct carom_migration {
    /// The edited cells that are no longer in a grid, or whose kind is no more.
    const struct carom_cell *dropped_tiles;
    size_t dropped_tile_count;
    /// The statics that were off or removed, and that the level no longer has.
    const uint32_t *dropped_statics;
    size_t dropped_static_count;
    /// The chunks that no longer fit the tile grid.
    const uint32_t *dropped_chunks;
    size_t dropped_chunk_count;
    /// Each is 1 or 0.
    uint32_t level_changed;
    uint32_t settings_changed;
} carom_migration;

/// How two shapes overlap.
typedef struct carom_manifold {
    /// The direction in which `a` gets out soonest.
    struct carom_vec2 normal;
    /// How far it must go.
    float depth;
    /// How many of `points` and `depths` count: 1 or 2, or 0 if the shapes do not overlap.
    uint32_t count;
    /// Points on the surface of `b`.
    struct carom_vec2 points[2];
    /// The overlap at each.
    float depths[2];
} carom_manifold;

/// How far apart two shapes are.
typedef struct carom_distance {
    /// Zero if they touch or overlap.
    float distance;
    /// The point of `a` that is nearest to `b`. If they overlap, it is in both.
    struct carom_vec2 on_a;
    /// The point of `b` that is nearest to `a`.
    struct carom_vec2 on_b;
} carom_distance;

/// Where a moving shape meets another.
typedef struct carom_impact {
    /// The fraction of the move. Zero if they overlap at the start.
    float t;
    struct carom_vec2 point;
    /// Out of `b`.
    struct carom_vec2 normal;
} carom_impact;

#if defined(CAROM_NET)
/// Which room to join, and as whom. Start from `carom_default_connect_def()`.
typedef struct carom_connect_def {
    uint32_t size;
    /// A `carom_role`.
    uint32_t role;
    /// The server, as "host:port".
    const char *address;
    /// The hash of the server's certificate in hex, or several with commas between.
    const char *cert_sha256;
    /// Or else the certificate authorities to trust, as PEM text. With neither, those of the system are trusted.
    const char *ca_pem;
    /// The default is "main".
    const char *room;
    /// A name for people, or null.
    const char *name;
    /// A token, if the server wants one.
    const char *token;
    /// If this is not null, `room` and `role` are not used: the server makes this world in a private room. Every call
    /// then waits for the server, and gives the very bytes that it would offline. It suits tests and tools.
    const struct carom_world_def *private_world;
    /// How long one attempt at connecting may take. The default is 8,000.
    uint32_t timeout_ms;
    /// How long to keep trying after a connection is lost. The default is 30,000.
    uint32_t reconnect_ms;
    /// How far in the past others are shown, before an allowance for jitter.
    uint32_t delay_ms;
    /// Zero.
    uint32_t reserved;
    /// For trying a game out: lag to add to the round trip, up to 5,000.
    uint32_t simulated_round_trip_ms;
    /// The most that each packet is then early or late.
    uint32_t simulated_jitter_ms;
    /// The share of packets to lose each way, from 0 to 1.
    double simulated_loss;
    /// `CAROM_WORLD_` flags, beside any that `private_world` has. The default is none.
    uint32_t flags;
    /// Zero.
    uint32_t also_reserved;
} carom_connect_def;
#endif

#if defined(CAROM_NET)
/// A client's place in its room, and its totals so far.
typedef struct carom_session {
    /// Who it is there.
    uint32_t member;
    float round_trip_ms;
    /// The time, in ticks, at which others are drawn now. A query of the past that names it sees what the player saw.
    double view_time;
    uint64_t moves_sent;
    uint64_t moves_applied;
    uint64_t moves_refused;
    /// Times that a body was not where it had been predicted to be.
    uint64_t corrections;
    uint64_t resyncs;
    uint64_t reconnects;
} carom_session;
#endif

#if defined(CAROM_NET)
/// The size of a session's corrections so far, in the level's units. Being carried by a solid is no part of it.
typedef struct carom_corrections {
    uint64_t count;
    double total_distance;
    double largest_distance;
} carom_corrections;
#endif

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// Why the last call that failed on this thread did so, or "". The next failure on this thread overwrites it.
CAROM_API const char *carom_last_error(void);

/// Call this once with `CAROM_API_VERSION`. It fails if the library is older than the header, or if this thread's
/// floating-point mode is not the default.
CAROM_API carom_status carom_verify(uint32_t api_version);

/// The library's release, such as "0.1.0".
CAROM_API const char *carom_version(void);

/// Libraries and servers with the same simulation version give the same bits for the same commands.
CAROM_API uint32_t carom_simulation_version(void);

/// Takes all of the library's memory from `allocator` from now on, or with null from the system again.
///
/// Call it first, with no other thread in Carom: it fails while anything is allocated. The struct is not copied, so
/// it must outlive its use.
CAROM_API carom_status carom_set_allocator(const struct carom_allocator *allocator);

/// The bytes that the library holds now.
CAROM_API size_t carom_allocated_bytes(void);

/// Prepares a shape for `carom_prepared_shape`. Any number of threads may use it.
CAROM_API carom_status carom_prepared_new(const struct carom_shape *shape, struct carom_prepared **prepared);

/// Frees a prepared shape. Bodies and statics that were made from it keep it.
CAROM_API void carom_prepared_free(struct carom_prepared *prepared);

/// The smallest upright rectangle around a shape at its pose.
CAROM_API carom_status carom_placed_bounds(const struct carom_placed *placed, struct carom_rect *bounds);

/// Makes an empty buffer.
CAROM_API carom_status carom_buffer_new(struct carom_buffer **buffer);

/// Frees a buffer, and the results in it.
CAROM_API void carom_buffer_free(struct carom_buffer *buffer);

/// The level in Carom's own format, which needs no other file and loads without parsing.
CAROM_API
carom_status carom_level_bake(const struct carom_level *level,
                              struct carom_buffer *buffer,
                              struct carom_bytes *bytes);

/// Frees a level. Worlds that were made on it keep what they need.
CAROM_API void carom_level_free(struct carom_level *level);

/// Builds a level. Nothing that `def` points to is kept.
CAROM_API carom_status carom_level_new(const struct carom_level_def *def, struct carom_level **level);

/// Fills in the defaults, given `sizeof *def`. C and C++ use `carom_default_level_def`, and the like for the rest.
CAROM_API carom_status carom_level_def_init(struct carom_level_def *def, size_t size);

/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_kind_def_init(struct carom_kind_def *def, size_t size);

/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_static_def_init(struct carom_static_def *def, size_t size);

/// Loads a Tiled, LDtk or baked map, and the files that it refers to. `def` may be null.
///
/// `FILE#Name` picks one level of an LDtk project or one map of a Tiled world. "builtin:caverns",
/// "builtin:lifts" and "builtin:pinball" come with the library.
///
/// It always fails in a library that was built with CAROM_MAPS=OFF.
CAROM_API carom_status carom_level_load(const char *path, const struct carom_load_def *def, struct carom_level **level);

/// Loads what `carom_level_bake` gave. A statically linked program that loads no other way leaves out the map readers.
CAROM_API carom_status carom_level_load_baked(struct carom_bytes baked, struct carom_level **level);

/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_load_def_init(struct carom_load_def *def, size_t size);

/// Describes a level. The description lasts as long as the level.
CAROM_API carom_status carom_level_get_info(const struct carom_level *level, const struct carom_level_info **info);

/// Overwrites an initialised `def` with a kind of tile. It points into the level.
CAROM_API carom_status carom_level_get_kind(const struct carom_level *level, uint8_t kind, struct carom_kind_def *def);

/// Overwrites an initialised `def` with a static. It points into the level.
CAROM_API
carom_status carom_level_get_static(const struct carom_level *level,
                                    uint32_t id,
                                    struct carom_static_def *def);

/// Loads each room of a world as a level of its own, from one reading of its files. Any other map is one room.
///
/// `path` and `def` are as for `carom_level_load`. `FILE#World` picks a world of an LDtk project.
CAROM_API carom_status carom_rooms_load(const char *path, const struct carom_load_def *def, struct carom_rooms **rooms);

/// Lists the rooms. The list and its levels last as long as `rooms`.
CAROM_API carom_status carom_rooms_get_info(const struct carom_rooms *rooms, const struct carom_rooms_info **info);

/// Frees the rooms and their levels. Worlds that were made on those keep what they need.
CAROM_API void carom_rooms_free(struct carom_rooms *rooms);

/// Makes a world in this process, with no bodies but the lifts of its level's map.
CAROM_API carom_status carom_world_new(const struct carom_world_def *def, struct carom_world **world);

/// Frees a world. An online one leaves its room.
CAROM_API void carom_world_free(struct carom_world *world);

/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_world_def_init(struct carom_world_def *def, size_t size);

/// Overwrites an initialised `def` with the world's settings. Its `level` belongs to the world, and online is the
/// server's.
CAROM_API carom_status carom_world_get_def(const struct carom_world *world, struct carom_world_def *def);

/// Offline: chooses what the steps from now on report, by `CAROM_REPORT_` flags.
CAROM_API carom_status carom_world_set_report(struct carom_world *world, uint32_t report);

/// Offline: gives the steps a clock to time their phases with, or with null takes it away. It counts nanoseconds from
/// any start, and is called on the thread that steps.
CAROM_API carom_status carom_world_set_clock(struct carom_world *world, uint64_t (*clock)(void *user), void *user);

/// Offline: chooses SIMD instructions by name, such as "scalar" or "avx2". The default is the best that the CPU has,
/// and results are the same with any.
CAROM_API carom_status carom_world_set_simd(struct carom_world *world, const char *name);

/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_body_def_init(struct carom_body_def *def, size_t size);

/// Adds a body. It shows in queries at once, and in contacts from the next step. Online, this waits for the server.
CAROM_API
carom_status carom_world_add(struct carom_world *world,
                             const struct carom_body_def *def,
                             struct carom_body *body);

/// Adds `count` bodies, and writes their handles to `bodies`.
CAROM_API
carom_status carom_world_add_many(struct carom_world *world,
                                  const struct carom_body_def *defs,
                                  size_t count,
                                  struct carom_body *bodies);

/// Adds a body, and gives its handle in a `CAROM_NOTICE_ADDED` of a later step. In a live room this does not wait, so
/// it suits a bullet.
CAROM_API carom_status carom_world_add_later(struct carom_world *world, const struct carom_body_def *def);

/// Asks for a move, which the next step makes with continuous collision. Several moves of one body are made in turn.
///
/// Online, a player's move is predicted at once, and sent without waiting.
CAROM_API carom_status carom_world_move(struct carom_world *world, struct carom_body body, struct carom_move motion);

/// Teleports a body, meeting nothing on the way. It cancels the body's waiting moves.
CAROM_API carom_status carom_world_place(struct carom_world *world, struct carom_body body, struct carom_vec2 at);

/// Like `carom_world_place`, with an angle.
CAROM_API
carom_status carom_world_place_pose(struct carom_world *world,
                                    struct carom_body body,
                                    struct carom_pose pose);

/// Removes a body. The next step reports an exit for each of its contacts. Bodies attached to it stay where they are.
CAROM_API carom_status carom_world_remove(struct carom_world *world, struct carom_body body);

/// Changes the layers that a body is on, and those that it meets.
CAROM_API
carom_status carom_world_set_filter(struct carom_world *world,
                                    struct carom_body body,
                                    uint32_t layer,
                                    uint32_t mask);

/// Changes a body's group.
CAROM_API carom_status carom_world_set_group(struct carom_world *world, struct carom_body body, uint32_t group);

/// Changes a body's user data.
CAROM_API carom_status carom_world_set_user(struct carom_world *world, struct carom_body body, uint64_t user);

/// Changes a body's shape, about the same origin. To see first whether it fits, use `carom_world_overlap`.
CAROM_API
carom_status carom_world_set_shape(struct carom_world *world,
                                   struct carom_body body,
                                   const struct carom_shape *shape);

/// Makes `child` follow `parent`, at `offset` in the parent's frame, as a foot locator or a hit box does.
///
/// An attached body is never blocked, cannot be placed, and has no contacts within its family. A move of it changes
/// its offset, and is swept, as for a sword.
CAROM_API
carom_status carom_world_attach(struct carom_world *world,
                                struct carom_body child,
                                struct carom_body parent,
                                struct carom_pose offset);

/// Lets an attached body go, where it is.
CAROM_API carom_status carom_world_detach(struct carom_world *world, struct carom_body child);

/// Sets a ball's velocity in units a second, and its spin in degrees a second.
CAROM_API
carom_status carom_world_set_velocity(struct carom_world *world,
                                      struct carom_body ball,
                                      struct carom_vec2 velocity,
                                      float spin);

/// Sets a ball's velocity, and leaves its spin.
CAROM_API
carom_status carom_world_set_linear_velocity(struct carom_world *world,
                                             struct carom_body ball,
                                             struct carom_vec2 velocity);

/// Holds a ball where it is, as a saucer does, or releases it.
CAROM_API carom_status carom_world_set_held(struct carom_world *world, struct carom_body ball, bool held);

/// Changes everything about a body but its pose and its start. Begin with what `carom_world_get_body_def` gives.
CAROM_API
carom_status carom_world_redefine(struct carom_world *world,
                                  struct carom_body body,
                                  const struct carom_body_def *def);

/// Changes the acceleration of balls, in units a second squared.
CAROM_API carom_status carom_world_set_gravity(struct carom_world *world, struct carom_vec2 gravity);

/// Adds `impulse` over its mass to a ball's velocity, as a plunger does.
CAROM_API
carom_status carom_world_apply_impulse(struct carom_world *world,
                                       struct carom_body ball,
                                       struct carom_vec2 impulse);

/// Puts a kind in a cell, in this world alone.
CAROM_API carom_status carom_world_set_tile(struct carom_world *world, struct carom_cell cell, uint8_t kind);

/// Switches a static off or on again, in this world alone. Nothing meets one that is off.
CAROM_API carom_status carom_world_switch_static(struct carom_world *world, uint32_t id, bool on);

/// Replaces the game's own data on a body, such as its name and health, with at most 256 bytes. On a server it reaches
/// whoever sees the body, and only a backend may set it.
CAROM_API carom_status carom_world_set_data(struct carom_world *world, struct carom_body body, struct carom_bytes data);

/// Gives the game's own data on a body. It starts with none.
CAROM_API
carom_status carom_world_get_data(const struct carom_world *world,
                                  struct carom_body body,
                                  struct carom_buffer *buffer,
                                  struct carom_bytes *data);

/// Resolves the waiting moves, flies the balls, and reports what happened since the last step.
///
/// In a live room it never waits: it gives all that the server has told since the last call as one step, which may
/// span no tick or several. Call it every frame, or the server takes this client to be lagging. Once the session
/// is over it gives `CAROM_DISCONNECTED`. A backend that joined a paused room steps it, and waits, while it is paused.
CAROM_API carom_status carom_world_step(struct carom_world *world, const struct carom_events **events);

/// What a body stands on, and the wall that it hit.
///
/// In a live room this is predicted for a player's own bodies, and for any other it waits for the server.
CAROM_API
carom_status carom_world_get_footing(const struct carom_world *world,
                                     struct carom_body body,
                                     struct carom_footing *footing);

/// Where a body is, and what it is up against.
///
/// In a live room it is where to draw it: a player's own bodies and the solids near them are predicted, with corrections
/// fading in, and the rest are interpolated.
CAROM_API
carom_status carom_world_get(const struct carom_world *world,
                             struct carom_body body,
                             struct carom_state *state);

/// The level's triggers that a body is in now, deepest first, with each kind of tile once.
///
/// For a player's own bodies this is predicted, where events are a round trip late. Use it for ladders and water.
CAROM_API
carom_status carom_world_get_triggers(const struct carom_world *world,
                                      struct carom_body body,
                                      struct carom_buffer *buffer,
                                      struct carom_triggers *triggers);

/// Whether a handle names a living body.
CAROM_API carom_status carom_world_contains(const struct carom_world *world, struct carom_body body, bool *contains);

/// Overwrites an initialised `def` with one that would add a body just like this one. A polygon's points are in
/// `buffer`.
CAROM_API
carom_status carom_world_get_body_def(const struct carom_world *world,
                                      struct carom_body body,
                                      struct carom_buffer *buffer,
                                      struct carom_body_def *def);

/// Every body whose bounds meet `area`, whatever its layers, by slot. With a null area, every body.
CAROM_API
carom_status carom_world_bodies(const struct carom_world *world,
                                const struct carom_rect *area,
                                struct carom_buffer *buffer,
                                struct carom_bodies *bodies);

/// What a move would do from where the body is, among the level and the solid bodies as they are. Nothing changes.
CAROM_API
carom_status carom_world_try_move(const struct carom_world *world,
                                  struct carom_body body,
                                  struct carom_move motion,
                                  struct carom_buffer *buffer,
                                  struct carom_trial *trial);

/// Has a solid body follow a path of at most 1,024 points from where it is, or with no points stop. If it `repeats`, it
/// goes on from the last point to the first. A later move, teleport or attachment ends the path.
///
/// Online, every client predicts such a body exactly.
CAROM_API
carom_status carom_world_set_path(struct carom_world *world,
                                  struct carom_body body,
                                  const struct carom_waypoint *points,
                                  size_t count,
                                  bool repeats);

/// A raycast: the first thing on the way from one point to another, or `CAROM_TARGET_NONE`.
///
/// A ray that starts inside something hits it at t = 0. It cannot slip along a seam, or between tiles that meet at a
/// corner. In a live room, queries see this client's copy of what is in sight, and do not wait.
CAROM_API
carom_status carom_world_ray(const struct carom_world *world,
                             const struct carom_filter *filter,
                             struct carom_vec2 from,
                             struct carom_vec2 to,
                             struct carom_cast_hit *found);

/// A shape cast: the first thing that a convex shape would meet if it moved `by`, or `CAROM_TARGET_NONE`.
CAROM_API
carom_status carom_world_cast(const struct carom_world *world,
                              const struct carom_filter *filter,
                              const struct carom_placed *placed,
                              struct carom_vec2 by,
                              struct carom_cast_hit *found);

/// What a point or a convex shape overlaps most deeply, or `CAROM_TARGET_NONE`.
CAROM_API
carom_status carom_world_overlap(const struct carom_world *world,
                                 const struct carom_filter *filter,
                                 const struct carom_placed *placed,
                                 struct carom_overlap *found);

/// The nearest thing within `max_distance` of a point, or `CAROM_TARGET_NONE`.
CAROM_API
carom_status carom_world_closest(const struct carom_world *world,
                                 const struct carom_filter *filter,
                                 struct carom_vec2 at,
                                 float max_distance,
                                 struct carom_closest *found);

/// Whether something at a point blocks from all sides.
CAROM_API
carom_status carom_world_is_solid(const struct carom_world *world,
                                  const struct carom_filter *filter,
                                  struct carom_vec2 at,
                                  bool *solid);

/// Fills in the defaults, given `sizeof *filter`.
CAROM_API carom_status carom_filter_init(struct carom_filter *filter, size_t size);

/// What each ray meets. `want` is a `carom_want`.
CAROM_API
carom_status carom_world_rays(const struct carom_world *world,
                              const struct carom_filter *filter,
                              const struct carom_ray *rays,
                              size_t count,
                              uint32_t want,
                              struct carom_buffer *buffer,
                              struct carom_cast_hits *found);

/// What each convex shape would meet if it made the move in `by` that has its index.
CAROM_API
carom_status carom_world_casts(const struct carom_world *world,
                               const struct carom_filter *filter,
                               const struct carom_placed *placed,
                               const struct carom_vec2 *by,
                               size_t count,
                               uint32_t want,
                               struct carom_buffer *buffer,
                               struct carom_cast_hits *found);

/// What holds each point.
CAROM_API
carom_status carom_world_points(const struct carom_world *world,
                                const struct carom_filter *filter,
                                const struct carom_vec2 *points,
                                size_t count,
                                uint32_t want,
                                struct carom_buffer *buffer,
                                struct carom_overlaps *found);

/// What each convex shape overlaps.
CAROM_API
carom_status carom_world_overlaps(const struct carom_world *world,
                                  const struct carom_filter *filter,
                                  const struct carom_placed *placed,
                                  size_t count,
                                  uint32_t want,
                                  struct carom_buffer *buffer,
                                  struct carom_overlaps *found);

/// The nearest thing to each point, if any is within `max_distance`.
CAROM_API
carom_status carom_world_closest_points(const struct carom_world *world,
                                        const struct carom_filter *filter,
                                        const struct carom_vec2 *points,
                                        size_t count,
                                        float max_distance,
                                        struct carom_buffer *buffer,
                                        struct carom_closests *found);

/// `carom_world_move` for each index.
///
/// Each `_many` function does all of its work or none, except that a player's moves stop at the first that is refused.
CAROM_API
carom_status carom_world_move_many(struct carom_world *world,
                                   const struct carom_body *bodies,
                                   const struct carom_move *moves,
                                   size_t count);

/// `carom_world_place` for each index.
CAROM_API
carom_status carom_world_place_many(struct carom_world *world,
                                    const struct carom_body *bodies,
                                    const struct carom_vec2 *positions,
                                    size_t count);

/// `carom_world_place_pose` for each index.
CAROM_API
carom_status carom_world_place_pose_many(struct carom_world *world,
                                         const struct carom_body *bodies,
                                         const struct carom_pose *poses,
                                         size_t count);

/// `carom_world_remove` for each index.
CAROM_API
carom_status carom_world_remove_many(struct carom_world *world,
                                     const struct carom_body *bodies,
                                     size_t count);

/// `carom_world_set_filter` for each index.
CAROM_API
carom_status carom_world_set_filter_many(struct carom_world *world,
                                         const struct carom_body *bodies,
                                         const uint32_t *layers,
                                         const uint32_t *masks,
                                         size_t count);

/// `carom_world_set_group` for each index.
CAROM_API
carom_status carom_world_set_group_many(struct carom_world *world,
                                        const struct carom_body *bodies,
                                        const uint32_t *groups,
                                        size_t count);

/// `carom_world_set_user` for each index.
CAROM_API
carom_status carom_world_set_user_many(struct carom_world *world,
                                       const struct carom_body *bodies,
                                       const uint64_t *users,
                                       size_t count);

/// `carom_world_set_shape` for each index.
CAROM_API
carom_status carom_world_set_shape_many(struct carom_world *world,
                                        const struct carom_body *bodies,
                                        const struct carom_shape *shapes,
                                        size_t count);

/// `carom_world_attach` for each index. No child may follow, or lead, another body of the batch.
CAROM_API
carom_status carom_world_attach_many(struct carom_world *world,
                                     const struct carom_body *children,
                                     const struct carom_body *parents,
                                     const struct carom_pose *offsets,
                                     size_t count);

/// `carom_world_detach` for each index.
CAROM_API
carom_status carom_world_detach_many(struct carom_world *world,
                                     const struct carom_body *children,
                                     size_t count);

/// `carom_world_set_velocity` for each index.
CAROM_API
carom_status carom_world_set_velocity_many(struct carom_world *world,
                                           const struct carom_body *balls,
                                           const struct carom_vec2 *velocities,
                                           const float *spins,
                                           size_t count);

/// `carom_world_apply_impulse` for each index.
CAROM_API
carom_status carom_world_apply_impulse_many(struct carom_world *world,
                                            const struct carom_body *balls,
                                            const struct carom_vec2 *impulses,
                                            size_t count);

/// `carom_world_set_tile` for each index.
CAROM_API
carom_status carom_world_set_tile_many(struct carom_world *world,
                                       const struct carom_cell *cells,
                                       const uint8_t *kinds,
                                       size_t count);

/// `carom_world_switch_static` for each index.
CAROM_API
carom_status carom_world_switch_static_many(struct carom_world *world,
                                            const uint32_t *ids,
                                            const bool *on,
                                            size_t count);

/// The kind in a cell, with this world's edits. Outside the grid it is empty.
CAROM_API carom_status carom_world_get_tile(const struct carom_world *world, struct carom_cell cell, uint8_t *kind);

/// Writes to `kinds` the kind of the cell that holds each point. A point that is not finite is outside the grid.
CAROM_API
carom_status carom_world_tiles_at(const struct carom_world *world,
                                  const struct carom_vec2 *points,
                                  size_t count,
                                  uint8_t *kinds);

/// Whether a static is on.
CAROM_API carom_status carom_world_static_is_on(const struct carom_world *world, uint32_t id, bool *on);

/// The tick, the number of bodies, and the memory in use.
CAROM_API carom_status carom_world_get_info(const struct carom_world *world, struct carom_world_info *info);

/// The outlines of what is within `area`, for debugging: tiles, statics, bodies, and the last step's normals.
CAROM_API
carom_status carom_world_draw(const struct carom_world *world,
                              struct carom_rect area,
                              struct carom_buffer *buffer,
                              struct carom_drawing *drawing);

/// A hash of the world's state. Worlds with one level, the same settings and the same hash have the same future.
/// Online, this waits for the server, and a player may not ask.
CAROM_API carom_status carom_world_hash(const struct carom_world *world, uint64_t *hash);

/// Saves all that has changed in the world, without its level, as versioned bytes with a checksum. Online, this waits
/// for the server, and only a backend may ask.
CAROM_API
carom_status carom_world_save(const struct carom_world *world,
                              struct carom_buffer *buffer,
                              struct carom_bytes *bytes);

/// Goes back to what `carom_world_save` gave, on the same level and settings. The same commands then give the same
/// results again. Discard the handles that were issued since: they will be issued anew.
CAROM_API carom_status carom_world_restore(struct carom_world *world, struct carom_bytes saved);

/// Takes a snapshot. For rollback this is quicker and smaller than `carom_world_save`. Online, this waits for the
/// server, and only a backend may ask.
CAROM_API carom_status carom_world_snapshot(const struct carom_world *world, struct carom_snapshot **snapshot);

/// Goes back to a snapshot, as `carom_world_restore` does to bytes. The snapshot can be used again.
CAROM_API carom_status carom_world_restore_snapshot(struct carom_world *world, const struct carom_snapshot *snapshot);

/// The tick at which a snapshot was taken.
CAROM_API carom_status carom_snapshot_tick(const struct carom_snapshot *snapshot, uint64_t *tick);

/// The bytes that `carom_world_save` would have given when the snapshot was taken.
CAROM_API
carom_status carom_snapshot_to_bytes(const struct carom_snapshot *snapshot,
                                     struct carom_buffer *buffer,
                                     struct carom_bytes *bytes);

/// Reads what `carom_world_save` or `carom_snapshot_to_bytes` gave, in this release or an earlier one.
CAROM_API carom_status carom_snapshot_from_bytes(struct carom_bytes saved, struct carom_snapshot **snapshot);

/// Frees a snapshot.
CAROM_API void carom_snapshot_free(struct carom_snapshot *snapshot);

/// Adds a static to this world alone. Online, this waits for the server, and only a backend may.
CAROM_API
carom_status carom_world_add_static(struct carom_world *world,
                                    const struct carom_static_def *def,
                                    uint32_t *id);

/// Removes a static from this world alone: one that was added, or one of the level or of a chunk.
CAROM_API carom_status carom_world_remove_static(struct carom_world *world, uint32_t id);

/// Adds a level's tiles, statics and names to this world alone, with the origin of their coordinates `at` an offset.
///
/// Its tiles join the world's grid, so its cells must be of the same size and lie on the world's. Its kinds are matched
/// by name. Where it overlaps what is there, its cells that are not empty count. The level may be freed afterwards.
/// Online, this waits for the server, and only a backend may.
CAROM_API
carom_status carom_world_add_chunk(struct carom_world *world,
                                   const struct carom_level *level,
                                   struct carom_vec2 at,
                                   struct carom_chunk *chunk);

/// Removes a chunk, with the edits that were made to it. The next step ends the contacts with it.
CAROM_API carom_status carom_world_remove_chunk(struct carom_world *world, uint32_t id);

/// The chunks and added statics, in the order of adding. A player in a live room has those that are near it.
CAROM_API
carom_status carom_world_chunks(const struct carom_world *world,
                                struct carom_buffer *buffer,
                                struct carom_chunks *chunks);

/// A chunk's level, with its markers and labels in its own coordinates. Free it with `carom_level_free`.
CAROM_API
carom_status carom_world_get_chunk_level(const struct carom_world *world,
                                         uint32_t id,
                                         struct carom_level **level);

/// The world's number for the first tile kind with this name. Its kinds are the level's, and then those that chunks have
/// brought.
CAROM_API
carom_status carom_world_find_kind(const struct carom_world *world,
                                   const char *name,
                                   uint8_t *kind);

/// Like `carom_world_restore`, though the level has been patched or the settings differ: how to open a saved game.
///
/// It keeps the bodies with their handles, and the chunks and edits that still apply. The next step settles the contacts.
/// Online, this waits for the server, and only a backend may.
CAROM_API
carom_status carom_world_migrate(struct carom_world *world,
                                 struct carom_bytes saved,
                                 struct carom_buffer *buffer,
                                 struct carom_migration *migration);

/// Whether the interiors of two shapes overlap. Touching is no overlap.
///
/// The pair tests take any shapes, chains and concave polygons too, and use the tolerances of a world in pixels.
CAROM_API carom_status carom_pair_overlap(const struct carom_placed *a, const struct carom_placed *b, bool *overlaps);

/// The normal, depth and contact points of two shapes. For a shape of several pieces, those of the deepest.
CAROM_API
carom_status carom_pair_manifold(const struct carom_placed *a,
                                 const struct carom_placed *b,
                                 struct carom_manifold *manifold);

/// The distance between two shapes, and their nearest points.
CAROM_API
carom_status carom_pair_distance(const struct carom_placed *a,
                                 const struct carom_placed *b,
                                 struct carom_distance *distance);

/// Whether and when `a`, moving `by`, comes to overlap `b`. If both move, give the difference of their moves.
CAROM_API
carom_status carom_pair_impact(const struct carom_placed *a,
                               struct carom_vec2 by,
                               const struct carom_placed *b,
                               bool *meets,
                               struct carom_impact *impact);

#if defined(CAROM_NET)
/// Joins a room on a server, and gives it as a world for the same functions as one from `carom_world_new`. It waits
/// until the level and the bodies in sight have arrived, so a game may want to call it on its loading thread.
///
/// In a live room, moves, steps, queries and commands never wait, and the world reconnects by itself. A command shows
/// once the server has run it; if the server refuses it, a later step has a `CAROM_NOTICE_REFUSED`.
CAROM_API carom_status carom_world_connect(const struct carom_connect_def *def, struct carom_world **world);
#endif

#if defined(CAROM_NET)
/// Fills in the defaults, given `sizeof *def`.
CAROM_API carom_status carom_connect_def_init(struct carom_connect_def *def, size_t size);
#endif

#if defined(CAROM_NET)
/// In a live room: how the session is going.
CAROM_API carom_status carom_world_get_session(const struct carom_world *world, struct carom_session *session);
#endif

#if defined(CAROM_NET)
/// In a live room: how far its predictions have been out.
CAROM_API
carom_status carom_world_get_corrections(const struct carom_world *world,
                                         struct carom_corrections *corrections);
#endif

#if defined(CAROM_NET)
/// In a live room: the member that may move a body in sight, or zero. Unlike its user data, no player can choose this.
CAROM_API carom_status carom_world_get_owner(const struct carom_world *world, struct carom_body body, uint32_t *member);
#endif

#if defined(CAROM_NET)
/// In a live room: sends a game message of at most 1,024 bytes to a member, `CAROM_TO_BACKENDS` or `CAROM_TO_EVERYONE`.
CAROM_API carom_status carom_world_send(struct carom_world *world, uint32_t to, struct carom_bytes data);
#endif

#if defined(CAROM_NET)
/// For a player or spectator in a live room: asks for another room of the same server. `token` may be null.
///
/// A later step has `CAROM_NOTICE_REJOINED`, or `CAROM_NOTICE_REFUSED` if the client is still where it was.
CAROM_API carom_status carom_world_move_to_room(struct carom_world *world, const char *room, const char *token);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: hands a body to a member, who may then move it, or with zero takes it back.
CAROM_API carom_status carom_world_give(struct carom_world *world, struct carom_body body, uint32_t member);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: ends a member's place and removes its bodies. It is told `reason`, which may be null.
CAROM_API carom_status carom_world_kick(struct carom_world *world, uint32_t member, const char *reason);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: kicks the players of a name, and refuses it for `seconds`. Zero lifts a ban.
CAROM_API
carom_status carom_world_ban(struct carom_world *world,
                             const char *player,
                             uint32_t seconds,
                             const char *reason);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: ends the room, and closes every client with `reason`.
CAROM_API carom_status carom_world_close_room(struct carom_world *world, const char *reason);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: lets a player see and query around at most 64 bodies that it does not own, in place
/// of those given before.
CAROM_API
carom_status carom_world_see_from(struct carom_world *world,
                                  uint32_t member,
                                  const struct carom_body *bodies,
                                  size_t count);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: lets a player's body start an arc of the fall rule at this speed, as from a spring.
CAROM_API carom_status carom_world_launch(struct carom_world *world, struct carom_body body, float speed);
#endif

#if defined(CAROM_NET)
/// For a backend in a live room: frees a body from the fall rule, or puts it back under it.
CAROM_API carom_status carom_world_exempt(struct carom_world *world, struct carom_body body, bool exempt);
#endif

#if defined(CAROM_NET)
/// For a player in a live room: fires a bullet at the view time, so that it hits what the player aimed at as drawn.
///
/// `def` has `CAROM_RESPONSE_STOP` and `CAROM_START_AT_ANCHOR`. The handle comes in a `CAROM_NOTICE_ADDED`. The server
/// flies the bullet at `velocity`, in units a second, until it hits. The player then removes it.
CAROM_API
carom_status carom_world_fire(struct carom_world *world,
                              const struct carom_body_def *def,
                              struct carom_vec2 velocity);
#endif

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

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
