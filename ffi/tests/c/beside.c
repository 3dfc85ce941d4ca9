// Uses Carom and another Rust static library in one program.
#include "check.h"

uint32_t neighbour_sum(uint32_t count);

int main(void) {
    carom_world *world = new_world();
    CHECK(neighbour_sum(100) == 4950 && neighbour_sum(0) == UINT32_MAX);
    add_box(world, 88, 40);
    CHECK(step(world)->entered_count == 1);
    carom_world_free(world);
    return 0;
}
