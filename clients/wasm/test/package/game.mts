/** A game that has only the installed package. */

import { createWorld, Flags } from "carom-core";
import { readLevel } from "carom-core/levels";
import { loadPredictor } from "carom-core/predictor";

const map = `<map orientation="orthogonal" width="1" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="kinds" tilewidth="16" tileheight="16"/>
  <layer name="Collision" width="1" height="2"><data encoding="csv">0,1</data></layer></map>`;
const { level } = await readLevel("floor.tmx", { read: (path) => (path === "floor.tmx" ? map : Promise.reject()) });
const world = await createWorld({ level });
const hero = world.add({ shape: { circle: 4 }, at: { x: 8, y: 0 }, response: "walk" });
world.move(hero, { by: { x: 0, y: 40 } });
const { moved } = world.step();
if (moved.y(0) !== 12 || moved.flags(0) !== Flags.grounded) throw new Error(`the hero ended at y = ${moved.y(0)}`);
await loadPredictor();
