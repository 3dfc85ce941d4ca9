/** check2d, in plain JavaScript. Circles ignore each other and are pushed out of walls; bullets are rays. */

import { Circle, System } from "check2d";
import { vectors, walls } from "./scenes.js";

function withWalls() {
  const system = new System();
  for (const { x, y, width, height } of walls) system.createBox({ x, y }, width, height, { isStatic: true });
  return system;
}

export function sliders(at, radius) {
  const system = withWalls();
  // They stay out of the tree, whose updates would be most of the cost.
  const circles = vectors(at).map((place) => new Circle(place, radius));
  const pushOut = ({ a, overlapV }) => void a.setPosition(a.x - overlapV.x, a.y - overlapV.y, false);
  return (by) => {
    for (let index = 0; index < circles.length; index++) {
      const circle = circles[index];
      circle.setPosition(circle.x + by[2 * index], circle.y + by[2 * index + 1], false);
      circle.bbox = circle.getAABBAsBBox();
      ({ minX: circle.minX, minY: circle.minY, maxX: circle.maxX, maxY: circle.maxY } = circle.bbox);
      system.checkOne(circle, pushOut);
      at[2 * index] = circle.x;
      at[2 * index + 1] = circle.y;
    }
  };
}

export function bullets(places, radius, guns, flights) {
  const system = withWalls();
  const enemies = vectors(places).map((place) => system.createCircle(place, radius, { padding: 8 }));
  const shots = vectors(guns);
  return (paces, onHit) => {
    for (const [index, enemy] of enemies.entries()) enemy.setPosition(enemy.x + paces[2 * index], enemy.y);
    for (let bullet = 0; bullet < shots.length; bullet++) {
      const from = shots[bullet];
      const to = { x: from.x + flights[2 * bullet], y: from.y + flights[2 * bullet + 1] };
      // Its ray cast puts the ray in the tree and takes it out again, so it is spared where nothing is near.
      const [minX, minY] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
      const isNear = system.collides({ minX, minY, maxX: Math.max(from.x, to.x), maxY: Math.max(from.y, to.y) });
      const hit = isNear && system.raycast(from, to);
      if (hit) onHit(bullet, hit.point.x, hit.point.y);
      shots[bullet] = hit ? { x: guns[2 * bullet], y: guns[2 * bullet + 1] } : to;
    }
  };
}
