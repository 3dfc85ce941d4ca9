/** The example of the manual, built against the packed package as a game would be. */

import { CaromError, connect, type Pose } from "carom-client";

export async function play(address: string, pins: string[], draw: (pose: Pose) => void): Promise<void> {
  const client = await connect({ address, pins, room: "main" });
  const hero = await client.spawn({ shape: { box: { x: 12, y: 20 } } });

  let last = performance.now();
  requestAnimationFrame(function frame(now) {
    const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.1);
    last = now;
    for (const event of client.poll()) {
      if (event.type === "closed") return;
      if (event.type === "tick") for (const contact of event.entered) console.log("met", contact.b);
    }
    try {
      client.move(hero.handle, { by: { x: 120 * seconds, y: 0 } });
    } catch (error) {
      if (!(error instanceof CaromError && error.code === "busy")) throw error;
    }
    const time = client.viewTime();
    for (const body of client.scene.bodies.values()) draw(body.poseAt(time));
    requestAnimationFrame(frame);
  });
}

// Nothing can listen on port 0, so the client must say that it cannot connect.
const error: unknown = await play("127.0.0.1:0", [], console.log).catch((thrown: unknown) => thrown);
if (!(error instanceof CaromError && error.code === "disconnected")) throw error;
