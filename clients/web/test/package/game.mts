/** The example of the manual, built against the packed package as a game would be. */

import { CaromError, connect, type Pose } from "carom-client";

export async function play(address: string, pins: string[], draw: (pose: Pose) => void): Promise<void> {
  const client = await connect({ address, pins, room: "main" });
  const hero = await client.spawn({ shape: { box: { x: 12, y: 20 } } });

  requestAnimationFrame(function frame() {
    for (const event of client.poll()) {
      if (event.type === "closed") return;
      if (event.type === "tick") for (const contact of event.entered) console.log("met", contact.b);
    }
    client.move(hero.handle, { by: { x: 2, y: 0 } });
    const time = client.viewTime();
    for (const body of client.scene.bodies.values()) draw(body.poseAt(time));
    requestAnimationFrame(frame);
  });
}

// Nothing can listen on port 0, so the client must say that it cannot connect.
const error: unknown = await play("127.0.0.1:0", [], console.log).catch((thrown: unknown) => thrown);
if (!(error instanceof CaromError && error.code === "disconnected")) throw error;
