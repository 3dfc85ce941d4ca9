"""A player on another QUIC stack, written from docs/protocol.md. It joins, falls, and hears that its foot is down.

pip install -r requirements.txt
python player.py 127.0.0.1:4747 CERT_SHA256
"""

import asyncio
import ssl
import sys
from collections.abc import AsyncIterator

from aioquic.asyncio.client import connect
from aioquic.asyncio.protocol import QuicConnectionProtocol
from aioquic.quic.configuration import QuicConfiguration
from cryptography.hazmat.primitives.hashes import SHA256

from wire import Reader, floats, text, varints

GOODBYE, REPLY, BATCH = 0, 2, 3
WATCH, SPAWN = 3, 4
SPAWNED = 2
PASS, WALK = 0, 3
ANY_PLACE, ATTACHED = 0, 5


def body_def(shape: bytes, response: int) -> bytes:
    """A body on layer 1 that meets every layer, with the defaults for the rest."""
    filters = varints(0, 1, 0xFFFFFFFF, 0, response)
    return shape + floats(0, 0, 0) + filters + floats(45, 0, 0) + varints(0, 0, 0, 0, 0) + floats(0) + varints(0)


async def messages(stream: asyncio.StreamReader) -> AsyncIterator[tuple[int, Reader]]:
    while True:
        length = int.from_bytes(await stream.readexactly(4), "little")
        message = Reader(await stream.readexactly(length))
        yield message.varint(), message


async def play(link: QuicConnectionProtocol) -> None:
    incoming, outgoing = await link.create_stream()

    def send(message: bytes) -> None:
        outgoing.write(len(message).to_bytes(4, "little") + message)

    send(varints(0, 1, 1, 0, 1) + text("main") + varints(0) + text("ada") + varints(0, 0))
    send(varints(1, 1, WATCH, 0, 0, 1, 1))  # everywhere, no other bodies, its own events, with hits
    send(varints(1, 2, SPAWN) + body_def(varints(1) + floats(12, 14), WALK) + varints(ANY_PLACE))
    hero = None

    async for tag, message in messages(incoming):
        if tag == GOODBYE:
            sys.exit(message.fault())
        if tag == REPLY:
            message.varint()
            if message.varint():
                sys.exit(message.fault())
            if message.varint() == SPAWNED and hero is None:
                hero = message.state()
                print(f"joined at {hero.at}")
                # A point just under its feet, which is in the floor when it stands.
                foot = body_def(varints(0), PASS) + varints(ATTACHED, *hero.body) + floats(0, 8, 0)
                send(varints(1, 3, SPAWN) + foot)
        if tag == BATCH and hero is not None:
            batch = message.batch()
            for target in batch.entered:
                print(f"the foot entered {target}")
            if batch.hits and batch.applied >= 30:
                print(f"move {batch.applied} hit {batch.hits[0]}")
                return outgoing.write_eof()
            # Always the first move that is not done with, so one that is lost is sent again.
            move = varints(0, 0, *hero.body, hero.warps) + floats(1, 6, 0) + varints(0)
            link._quic.send_datagram_frame(varints(0, batch.number, batch.applied + 1, 1) + move)
            link.transmit()


async def main(address: str, pin: str) -> None:
    host, port = address.rsplit(":", 1)
    # The pinned hash below takes the place of an authority.
    settings = QuicConfiguration(alpn_protocols=["carom/1"], max_datagram_frame_size=1200, verify_mode=ssl.CERT_NONE)
    async with connect(host, int(port), configuration=settings) as link:
        certificate = link._quic.tls._peer_certificate
        if certificate is None or certificate.fingerprint(SHA256()).hex() != pin.lower():
            sys.exit("the server's certificate does not have that hash")
        await play(link)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(sys.argv[1], sys.argv[2]))
