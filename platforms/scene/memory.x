/* Arm's MPS2 board with the AN500 image, a Cortex-M7. */
MEMORY
{
    FLASH : ORIGIN = 0x00000000, LENGTH = 4M
    RAM : ORIGIN = 0x20000000, LENGTH = 4M
}
