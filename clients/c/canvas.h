// The little drawing that the example games need, on SDL2.
#ifndef CANVAS_H
#define CANVAS_H

#include <carom.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct canvas canvas;
/// 0xRRGGBBAA.
typedef uint32_t colour;

/// Opens a window, or with no title draws only in memory. On failure it says why and gives null.
canvas *canvas_open(const char *title, int width, int height);
void canvas_close(canvas *c);

/// Puts this point at the top-left corner of what is drawn next, with so many pixels to a unit.
void canvas_look(canvas *c, carom_vec2 corner, float zoom);

void canvas_rect(canvas *c, float x, float y, float width, float height, colour fill);
/// Any simple polygon.
void canvas_polygon(canvas *c, const carom_vec2 *points, size_t count, colour fill);
/// A line with round ends.
void canvas_line(canvas *c, carom_vec2 from, carom_vec2 to, float radius, colour fill);
void canvas_disc(canvas *c, carom_vec2 centre, float radius, colour fill);
/// A disc that fades toward its edge.
void canvas_glow(canvas *c, carom_vec2 centre, float radius, colour fill);
/// Fills any shape but a point, and strokes its edge `width` wide.
void canvas_shape(canvas *c, carom_shape shape, carom_pose pose, colour fill, colour edge, float width);
/// Capitals and digits, which are five `dot`s high.
void canvas_text(canvas *c, float x, float y, float dot, const char *text, colour fill);

/// Shows what was drawn. Gives false once the player has quit.
bool canvas_show(canvas *c);
/// Saves what was drawn as a BMP file.
bool canvas_save(canvas *c, const char *path);
/// Whether a key is held, by a name such as "Left" or "Space".
bool canvas_key(const char *name);
/// Sleeps until it is time for the next of 60 frames a second.
void canvas_pace(canvas *c);

#ifdef __cplusplus
}
#endif
#endif
