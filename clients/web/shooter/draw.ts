/** Draws the arena, at one pixel a unit. */

import type { Client, Vec2 } from "../src/index.js";
import { BULLET_RADIUS, FULL_HEALTH, fighterOf, PLAYER_RADIUS } from "./shared.js";

export function draw(canvas: HTMLCanvasElement, client: Client): void {
  const [pen, tiles] = [canvas.getContext("2d"), client.scene.level?.level.tiles];
  if (!pen || !tiles) return;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#3d4658";
  const { x: width, y: height } = tiles.cellSize;
  for (let row = 0; row < tiles.rows; row++) {
    for (let column = 0; column < tiles.columns; column++) {
      if (client.scene.tileAt(column, row)) pen.fillRect(column * width, row * height, width, height);
    }
  }
  const time = client.viewTime();
  for (const body of client.scene.bodies.values()) {
    const [fighter, isOwn] = [fighterOf(body), body.owner === client.member];
    const { at } = body.poseAt(time);
    if (!fighter) {
      disc(pen, at, BULLET_RADIUS, "#ffd866");
      continue;
    }
    disc(pen, at, PLAYER_RADIUS, isOwn ? "#5cc8ff" : "#ff7a70");
    pen.fillRect(at.x - 14, at.y - 18, (28 * fighter.health) / FULL_HEALTH, 3);
    Object.assign(pen, { fillStyle: "#fff", font: "13px sans-serif", textAlign: "center" });
    pen.fillText(fighter.name, at.x, at.y - 23);
  }
}

function disc(pen: CanvasRenderingContext2D, { x, y }: Vec2, radius: number, colour: string): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
