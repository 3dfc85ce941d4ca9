/** The lobby, where a backend is told which rooms have clients. */

import type { Dialler } from "./dial.js";
import { CaromError } from "./error.js";
import type { Link } from "./link.js";
import { decode, list, text } from "./postcard.js";
import { helloOf } from "./session.js";
import { read } from "./version.js";
import { ServerMessage } from "./wire.js";

/** Passes on the open rooms, and then each room that admits somebody. It rejects with the reason that it ended. */
export function followLobby(link: Link, dialler: Dialler, onRooms: (rooms: string[]) => void): Promise<never> {
  link.sendMessage(helloOf({ room: null, role: "backend", name: "" }, dialler.directions.token, null));
  const onMessage = (bytes: Uint8Array): void => {
    const message = read(ServerMessage, bytes)?.message;
    if (message && "goodbye" in message) throw new CaromError(message.goodbye.code, message.goodbye.message);
    if (message && "message" in message) onRooms(decode(list(text), message.message.data));
  };
  return link.listen(onMessage, () => {}).finally(() => link.close());
}
