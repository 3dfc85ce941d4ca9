/** Rapier, in the builds that load in Node with no bundler. Circles are dynamic and ignore each other; bullets are rays. */

import plain from "@dimforge/rapier2d-compat";
import simd from "@dimforge/rapier2d-simd-compat";
import { vectors, walls } from "./scenes.js";

/** Memberships in the high half, and the filter in the low. */
const [WALL, CIRCLE] = [0x0001_ffff, 0x0002_0001];

function withCircles(RAPIER, places, radius, desc) {
  const world = new RAPIER.World({ x: 0, y: 0 });
  world.lengthUnit = 32;
  for (const { x, y, width, height } of walls) {
    const wall = RAPIER.ColliderDesc.cuboid(width / 2, height / 2).setTranslation(x + width / 2, y + height / 2);
    world.createCollider(wall.setFriction(0).setCollisionGroups(WALL));
  }
  const bodies = vectors(places).map(({ x, y }) => world.createRigidBody(desc.setTranslation(x, y)));
  for (const body of bodies) {
    world.createCollider(RAPIER.ColliderDesc.ball(radius).setFriction(0).setCollisionGroups(CIRCLE), body);
  }
  const velocity = { x: 0, y: 0 };
  const step = (by) => {
    for (let index = 0; index < bodies.length; index++) {
      velocity.x = 60 * by[2 * index];
      velocity.y = 60 * by[2 * index + 1];
      bodies[index].setLinvel(velocity, true);
    }
    world.step();
  };
  return { world, bodies, step };
}

function sliders(RAPIER, at, radius) {
  const { bodies, step } = withCircles(RAPIER, at, radius, RAPIER.RigidBodyDesc.dynamic().lockRotations());
  return (by) => {
    step(by);
    for (let index = 0; index < bodies.length; index++) {
      const { x, y } = bodies[index].translation();
      at[2 * index] = x;
      at[2 * index + 1] = y;
    }
  };
}

function bullets(RAPIER, places, radius, guns, flights) {
  const { world, step } = withCircles(RAPIER, places, radius, RAPIER.RigidBodyDesc.kinematicVelocityBased());
  const directions = vectors(flights);
  const rays = vectors(guns).map((origin, index) => new RAPIER.Ray(origin, directions[index]));
  return (paces, onHit) => {
    step(paces);
    for (let bullet = 0; bullet < rays.length; bullet++) {
      const { origin, dir } = rays[bullet];
      const hit = world.castRay(rays[bullet], 1, true);
      origin.x += dir.x * (hit?.timeOfImpact ?? 1);
      origin.y += dir.y * (hit?.timeOfImpact ?? 1);
      if (!hit) continue;
      onHit(bullet, origin.x, origin.y);
      origin.x = guns[2 * bullet];
      origin.y = guns[2 * bullet + 1];
    }
  };
}

async function engineOf(RAPIER) {
  await RAPIER.init();
  return { sliders: sliders.bind(null, RAPIER), bullets: bullets.bind(null, RAPIER) };
}

export const rapiers = { rapier: await engineOf(plain), "rapier-simd": await engineOf(simd) };
