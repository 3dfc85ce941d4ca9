/** Carom at its default settings. Unlike the others, it also reports the contacts between circles. */

import { createWorld, packHandles } from "../dist/wasm/src/index.js";
import { rows, vectors } from "./scenes.js";

const [LEVEL, CHARACTERS, SHOTS] = [1, 2, 4];

async function withCircles(places, radius, mask) {
  const world = await createWorld({ level: { rows } });
  const defs = vectors(places).map((at) => ({ shape: { circle: radius }, at, layer: CHARACTERS, mask }));
  return [world, packHandles(world.addMany(defs))];
}

export async function sliders(at, radius) {
  const [world, bodies] = await withCircles(at, radius, LEVEL | CHARACTERS);
  return (by) => {
    world.moveMany(bodies, by);
    const { moved } = world.step();
    for (let index = 0; index < moved.length; index++) {
      const slot = moved.slot(index);
      at[2 * slot] = moved.x(index);
      at[2 * slot + 1] = moved.y(index);
    }
  };
}

export async function bullets(places, radius, guns, flights) {
  const [world, enemies] = await withCircles(places, radius, LEVEL | SHOTS);
  const def = { shape: "point", layer: SHOTS, mask: LEVEL | CHARACTERS, response: "stop", stopAt: CHARACTERS };
  const shots = packHandles(world.addMany(vectors(guns).map((at, index) => ({ ...def, at, user: BigInt(index) }))));
  const [spent, muzzles] = [new Uint32Array(shots.length), new Float32Array(guns.length)];
  return (paces, onHit) => {
    world.moveMany(enemies, paces);
    world.moveMany(shots, flights);
    const { hits } = world.step();
    let end = 0;
    for (let index = 0; index < hits.length; index++) {
      if (hits.slot(index) < enemies.length / 2) continue;
      const bullet = hits.tag(index);
      onHit(bullet, hits.x(index), hits.y(index));
      for (let part = 0; part < 2; part++, end++) {
        spent[end] = shots[2 * bullet + part];
        muzzles[end] = guns[2 * bullet + part];
      }
    }
    world.placeMany(spent.subarray(0, end), muzzles.subarray(0, end));
  };
}
