// Pinball. The arrow keys flip, and the space bar pulls the plunger.
#include "table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] = "usage: pinball [--script FRAMES [--screenshot FILE.bmp]]\n"
                            "  --script plays by itself with no window, and prints how it went\n";

static controls autopilot(const table *t) {
    controls held = {.plunge = t->ball.at.y > t->lane.y - 1 && t->ball.at.x > t->lane.x - 10 && t->pull < 0.8f};
    for (int side = 0; side < 2; side++) {
        const carom_vec2 pivot = t->flippers[side].pose.at;
        const float along = (t->ball.at.x - pivot.x) * (side == 0 ? 1.0f : -1.0f);
        held.flip[side] = along > 20 && along < 75 && fabsf(t->ball.at.y - pivot.y) < 30;
    }
    return held;
}

static bool run_script(table *t, canvas *c, long frames, const char *screenshot) {
    for (long frame = 0; frame < frames; frame++)
        table_step(t, autopilot(t));
    printf("score %d, bumps %d, flips %d, balls left %d\n", t->score, t->bumps, t->flips, t->balls_left);
    table_draw(t, c);
    return !screenshot || canvas_save(c, screenshot);
}

static bool play(table *t, canvas *c) {
    do {
        canvas_pace(c);
        table_step(t, (controls){{canvas_key("Left"), canvas_key("Right")}, canvas_key("Space")});
        table_draw(t, c);
    } while (canvas_show(c));
    return true;
}

int main(int argc, char **argv) {
    const long frames = argc >= 3 && strcmp(argv[1], "--script") == 0 ? strtol(argv[2], NULL, 10) : 0;
    const char *screenshot = argc == 5 && strcmp(argv[3], "--screenshot") == 0 ? argv[4] : NULL;
    if (argc != (frames <= 0 ? 1 : screenshot ? 5 : 3)) {
        fputs(USAGE, stderr);
        return 2;
    }
    canvas *c = canvas_open(frames > 0 ? NULL : "Carom pinball", 646, 770);
    if (!c)
        return EXIT_FAILURE;

    table t;
    table_open(&t);
    const bool went_well = frames > 0 ? run_script(&t, c, frames, screenshot) : play(&t, c);
    table_close(&t);
    canvas_close(c);
    return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
