/** A player. It does not predict, so its own body answers after one round trip. */

import { type Client, connect, type Directions } from "../src/index.js";
import { draw } from "./draw.js";
import { encodeShot, fighterOf, SPEED } from "./shared.js";

const form = document.querySelector("form") as HTMLFormElement;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const status = document.querySelector("#status") as HTMLElement;
const scores = document.querySelector("#scores") as HTMLElement;

const held = new Set<string>();
addEventListener("keydown", ({ code }) => held.add(code));
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));

form.onsubmit = async (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  const [name, room] = [String(fields.get("name")), String(fields.get("room"))];
  const logIn = async (): Promise<Directions> => {
    const response = await fetch(`/login?${new URLSearchParams({ name, room })}`, { method: "POST" });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  form.hidden = true;
  try {
    play(await connect({ ...(await logIn()), room, rejoin: logIn }));
  } catch (error) {
    stop(error as Error);
  }
};

function stop({ message }: Error): void {
  status.textContent = message;
  form.hidden = false;
}

function play(client: Client): void {
  const hero = () => [...client.scene.bodies.values()].find(({ owner }) => owner === client.member);
  addEventListener("pagehide", () => client.close());
  canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const at = hero()?.state.at;
    // A shot that is refused is a shot missed.
    if (at) client.send(encodeShot(Math.atan2(offsetY - at.y, offsetX - at.x))).catch(() => {});
  };
  let [last, isConnected] = [performance.now(), true];
  requestAnimationFrame(function frame(now) {
    const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.1);
    last = now;
    for (const event of client.poll()) {
      if (event.type === "closed") return stop(event.error);
      if (event.type === "reconnecting" || event.type === "reconnected") isConnected = event.type === "reconnected";
    }
    // First, so that a move which throws during a stall does not end the game.
    requestAnimationFrame(frame);
    status.textContent = isConnected ? `WASD moves, a click shoots. Over ${client.transport}.` : "Reconnecting";
    scores.textContent = scoresOf(client);
    draw(canvas, client);

    const [body, x, y] = [hero(), axis("KeyA", "KeyD"), axis("KeyW", "KeyS")];
    const step = (SPEED * seconds) / Math.hypot(x, y);
    if (body && isConnected && (x || y)) client.move(body.handle, { by: { x: x * step, y: y * step } });
  });
}

function scoresOf({ scene }: Client): string {
  const fighters = [...scene.bodies.values()].flatMap((body) => fighterOf(body) ?? []);
  fighters.sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
  return fighters.map(({ name, score, health }) => `${name}: ${score} (${health}%)`).join(", ");
}
