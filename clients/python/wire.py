"""As much of docs/protocol-types.md as player.py needs."""

import io
import struct
from collections.abc import Callable
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def varints(*numbers: int) -> bytes:
    """Integers, and so also bools, the tags of variants, and options that are empty."""
    out = bytearray()
    for number in numbers:
        while number >= 0x80:
            out.append(number & 0x7F | 0x80)
            number >>= 7
        out.append(number)
    return bytes(out)


def floats(*numbers: float) -> bytes:
    return struct.pack(f"<{len(numbers)}f", *numbers)


def text(value: str) -> bytes:
    return varints(len(value.encode())) + value.encode()


class State(NamedTuple):
    body: tuple[int, ...]
    warps: int
    at: tuple[float, ...]


class Batch(NamedTuple):
    number: int
    applied: int
    entered: list[str]
    hits: list[str]


class Reader(io.BytesIO):
    """One message. Nothing in it has a length to skip by, so all before a wanted field is read too."""

    def varint(self) -> int:
        byte = self.read(1)[0]
        return byte if byte < 0x80 else byte & 0x7F | self.varint() << 7

    def varints(self, count: int) -> tuple[int, ...]:
        return tuple(self.varint() for _ in range(count))

    def floats(self, count: int) -> tuple[float, ...]:
        return struct.unpack(f"<{count}f", self.read(4 * count))

    def each(self, read: Callable[[], T]) -> list[T]:
        """A Vec, or an Option, whose bytes are those of a Vec of one item or none."""
        return [read() for _ in range(self.varint())]

    def fault(self) -> str:
        return f"fault {self.varint()}: {self.read(self.varint()).decode()}"

    def state(self) -> State:
        state = State(self.varints(2), self.varint(), self.floats(3)[:2])
        self.varint()  # flags
        self.each(lambda: self.floats(3))  # flight
        return state

    def body_info(self) -> None:
        self.state()
        shape = self.varint()
        self.floats([0, 2, 1, 5][shape] if shape < 4 else 2 * self.varint())
        self.floats(3)  # pose
        self.varints(5)  # user, layer, mask, group, response
        self.floats(3)  # max_slope, snap, step_up
        self.varints(2)  # stop_at, one_way
        self.each(lambda: self.floats(2))  # open_side
        self.each(lambda: self.floats(1))  # bounce
        self.each(lambda: self.floats(1))  # friction
        self.floats(1)  # kick
        self.each(lambda: (self.floats(7), self.varint()))  # ball
        self.varint()  # owner
        self.each(lambda: (self.varints(2), self.floats(3)))  # attached

    def target(self, numbers_after: int) -> str:
        """What a Contact or a Hit met. Both start with a body and its user data."""
        self.varints(3)
        match self.varint():
            case 0:
                kind = self.read(1)[0]
                target = f"tile {[n >> 1 ^ -(n & 1) for n in self.varints(2)]} of kind {kind}"
            case 1:
                target = f"static {self.varints(2)[0]}"
            case _:
                target = f"body {self.varints(3)[0]}"
        self.floats(numbers_after)
        return target

    def batch(self) -> Batch:
        number, _tick, applied, _resync, _paused = self.varints(5)
        self.each(lambda: self.varints(2))  # refused
        self.each(lambda: (self.varints(2), self.read(1)))  # tiles
        self.each(lambda: self.varints(2))  # statics
        self.each(self.body_info)  # appeared
        self.each(self.state)  # settled
        entered = self.each(lambda: self.target(4))
        self.each(lambda: self.target(4))  # exited
        return Batch(number, applied, entered, self.each(lambda: self.target(6)))
