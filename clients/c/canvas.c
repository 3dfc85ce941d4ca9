#include "canvas.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Everything is drawn this many times too large and then shrunk, which smooths the edges.
enum { OVERSAMPLE = 2, MAX_POINTS = 256 };
static const float PI = 3.14159265f;

struct canvas {
    SDL_Window *window;
    SDL_Surface *memory;
    SDL_Renderer *renderer;
    SDL_Texture *large;
    float height, scale;
    carom_vec2 corner;
    double next_frame_ms;
};

canvas *canvas_open(const char *title, int width, int height) {
    canvas *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (title) {
        c->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, 0);
        c->renderer = c->window ? SDL_CreateRenderer(c->window, -1, SDL_RENDERER_TARGETTEXTURE) : NULL;
    } else {
        c->memory = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
        c->renderer = c->memory ? SDL_CreateSoftwareRenderer(c->memory) : NULL;
    }
    if (c->renderer)
        c->large = SDL_CreateTexture(c->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET, OVERSAMPLE * width,
                                     OVERSAMPLE * height);
    if (!c->large) {
        fprintf(stderr, "cannot draw: %s\n", SDL_GetError());
        canvas_close(c);
        return NULL;
    }
    c->height = (float)(OVERSAMPLE * height);
    SDL_SetRenderTarget(c->renderer, c->large);
    SDL_SetRenderDrawBlendMode(c->renderer, SDL_BLENDMODE_BLEND);
    return c;
}

void canvas_close(canvas *c) {
    SDL_DestroyRenderer(c->renderer);
    SDL_DestroyWindow(c->window);
    SDL_FreeSurface(c->memory);
    SDL_Quit();
    free(c);
}

void canvas_look(canvas *c, carom_vec2 corner, float zoom) {
    c->corner = corner;
    c->scale = zoom * OVERSAMPLE;
}

static carom_vec2 on_screen(const canvas *c, carom_vec2 at) {
    return carom_v((at.x - c->corner.x) * c->scale, (at.y - c->corner.y) * c->scale);
}

static void fill_pixels(canvas *c, carom_vec2 from, carom_vec2 to, colour fill) {
    SDL_Rect rect = {(int)lroundf(from.x), (int)lroundf(from.y), 0, 0};
    rect.w = (int)lroundf(to.x) - rect.x;
    rect.h = (int)lroundf(to.y) - rect.y;
    SDL_SetRenderDrawColor(c->renderer, (Uint8)(fill >> 24), (Uint8)(fill >> 16), (Uint8)(fill >> 8), (Uint8)fill);
    if (rect.w > 0 && rect.h > 0)
        SDL_RenderFillRect(c->renderer, &rect);
}

void canvas_rect(canvas *c, float x, float y, float width, float height, colour fill) {
    fill_pixels(c, on_screen(c, carom_v(x, y)), on_screen(c, carom_v(x + width, y + height)), fill);
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Row by row, it fills between each pair of the edges that the row crosses.
void canvas_polygon(canvas *c, const carom_vec2 *points, size_t count, colour fill) {
    float top = c->height, bottom = 0, crossings[MAX_POINTS];
    for (size_t i = 0; i < count; i++) {
        top = fminf(top, on_screen(c, points[i]).y);
        bottom = fmaxf(bottom, on_screen(c, points[i]).y);
    }
    for (int row = (int)fmaxf(top, 0); row <= (int)fminf(bottom, c->height); row++) {
        const float y = (float)row + 0.5f;
        size_t found = 0;
        for (size_t i = 0; i < count && found < MAX_POINTS; i++) {
            const carom_vec2 a = on_screen(c, points[i]), b = on_screen(c, points[(i + 1) % count]);
            if ((a.y <= y) != (b.y <= y))
                crossings[found++] = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        }
        qsort(crossings, found, sizeof *crossings, ascending);
        for (size_t i = 0; i + 1 < found; i += 2)
            fill_pixels(c, carom_v(crossings[i], y - 0.5f), carom_v(crossings[i + 1], y + 0.5f), fill);
    }
}

void canvas_line(canvas *c, carom_vec2 from, carom_vec2 to, float radius, colour fill) {
    enum { PER_END = 20 };
    carom_vec2 points[2 * PER_END];
    const float across = atan2f(to.y - from.y, to.x - from.x) - PI / 2;
    for (int i = 0; i < PER_END; i++) {
        const float angle = across + PI * (float)i / (PER_END - 1);
        const float x = radius * cosf(angle), y = radius * sinf(angle);
        points[i] = carom_v(to.x + x, to.y + y);
        points[PER_END + i] = carom_v(from.x - x, from.y - y);
    }
    canvas_polygon(c, points, sizeof points / sizeof *points, fill);
}

void canvas_disc(canvas *c, carom_vec2 centre, float radius, colour fill) {
    canvas_line(c, centre, centre, radius, fill);
}

void canvas_glow(canvas *c, carom_vec2 centre, float radius, colour fill) {
    enum { RINGS = 10 };
    for (int ring = 1; ring <= RINGS; ring++)
        canvas_disc(c, centre, radius * (float)ring / RINGS, (fill & ~0xffu) | (fill & 0xffu) / RINGS);
}

static carom_vec2 posed(carom_pose pose, carom_vec2 local) {
    const float cosine = cosf(pose.angle * PI / 180), sine = sinf(pose.angle * PI / 180);
    return carom_v(pose.at.x + cosine * local.x - sine * local.y, pose.at.y + sine * local.x + cosine * local.y);
}

void canvas_shape(canvas *c, carom_shape shape, carom_pose pose, colour fill, colour edge, float width) {
    if (shape.kind == CAROM_SHAPE_CIRCLE || shape.kind == CAROM_SHAPE_CAPSULE) {
        canvas_line(c, posed(pose, shape.a), posed(pose, shape.b), shape.radius + width / 2, edge);
        canvas_line(c, posed(pose, shape.a), posed(pose, shape.b), shape.radius - width / 2, fill);
        return;
    }
    const float x = shape.a.x / 2, y = shape.a.y / 2;
    const carom_vec2 box[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    if (shape.kind == CAROM_SHAPE_BOX)
        shape = carom_polygon(box, 4);

    carom_vec2 points[MAX_POINTS];
    const size_t count = SDL_min(shape.point_count, MAX_POINTS);
    const bool is_closed = shape.kind == CAROM_SHAPE_POLYGON;
    for (size_t i = 0; i < count; i++)
        points[i] = posed(pose, shape.points[i]);
    if (is_closed)
        canvas_polygon(c, points, count, fill);
    for (size_t i = is_closed ? 0 : 1; i < count; i++)
        canvas_line(c, points[(i + count - 1) % count], points[i], width / 2, edge);
}

static uint64_t glyph_of(char letter) {
    // Each byte is one row.
    static const uint64_t DIGITS[] = {0x0705050507, 0x0206020207, 0x0701070407, 0x0701070107, 0x0505070101,
                                      0x0704070107, 0x0704070507, 0x0701010202, 0x0705070507, 0x0705070107};
    static const uint64_t LETTERS[] = {
        0x0205070505, 0x0605060506, 0x0304040403, 0x0605050506, 0x0704060407, 0x0704060404, 0x0304050503,
        0x0505070505, 0x0702020207, 0x0101010502, 0x0505060505, 0x0404040407, 0x111b151111, 0x090d0b0909,
        0x0205050502, 0x0605060404, 0x0205050703, 0x0605060505, 0x0304020106, 0x0702020202, 0x0505050507,
        0x0505050502, 0x1111151b11, 0x0505020505, 0x0505020202, 0x0701020407};
    return SDL_isdigit(letter) ? DIGITS[letter - '0'] : SDL_isupper(letter) ? LETTERS[letter - 'A'] : 0;
}

void canvas_text(canvas *c, float x, float y, float dot, const char *text, colour fill) {
    for (; *text; text++, x += dot) {
        const uint64_t glyph = glyph_of(*text);
        for (int column = glyph & 0x10 ? 4 : glyph & 0x08 ? 3 : 2; column >= 0; column--, x += dot)
            for (int row = 0; row < 5; row++)
                if (glyph >> (32 - 8 * row + column) & 1)
                    canvas_rect(c, x, y + (float)row * dot, dot, dot, fill);
    }
}

bool canvas_show(canvas *c) {
    SDL_SetRenderTarget(c->renderer, NULL);
    SDL_RenderCopy(c->renderer, c->large, NULL, NULL);
    SDL_RenderPresent(c->renderer);
    SDL_SetRenderTarget(c->renderer, c->large);
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT)
            return false;
    return !canvas_key("Escape");
}

bool canvas_save(canvas *c, const char *path) {
    canvas_show(c);
    if (SDL_SaveBMP(c->memory, path) == 0)
        return true;
    fprintf(stderr, "cannot save %s: %s\n", path, SDL_GetError());
    return false;
}

bool canvas_key(const char *name) { return SDL_GetKeyboardState(NULL)[SDL_GetScancodeFromName(name)]; }

void canvas_pace(canvas *c) {
    const double now = (double)SDL_GetPerformanceCounter() * 1000 / (double)SDL_GetPerformanceFrequency();
    c->next_frame_ms = fmax(c->next_frame_ms + 1000.0 / 60, now);
    SDL_Delay((Uint32)(c->next_frame_ms - now));
}
