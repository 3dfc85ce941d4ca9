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
