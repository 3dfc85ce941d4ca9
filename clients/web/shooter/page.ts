/** A player. Its own body is predicted, so a key shows in the frame that reads it. */

import { loadPredictor } from "../../wasm/src/predictor.js";
import { CaromError, type Client, connect, type Directions, type Handle } from "../src/index.js";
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
    play(await connect({ ...(await logIn()), room, rejoin: logIn, predictor: await loadPredictor() }));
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
    const at = hero()?.predicted.at;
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
    const body = hero();
    if (body && isConnected) steer(client, body.handle, seconds);
    draw(canvas, client);
    status.textContent = isConnected ? `WASD moves, a click shoots. Over ${client.transport}.` : "Reconnecting";
    scores.textContent = scoresOf(client);
    requestAnimationFrame(frame);
  });
}

function steer(client: Client, body: Handle, seconds: number): void {
  const [x, y] = [axis("KeyA", "KeyD"), axis("KeyW", "KeyS")];
  if (x === 0 && y === 0) return;
  const step = (SPEED * seconds) / Math.hypot(x, y);
  try {
    client.move(body, { by: { x: x * step, y: y * step } });
  } catch (error) {
    // The server has stalled, so the player stands still until it is back.
    if (!(error instanceof CaromError && error.code === "busy")) throw error;
  }
}

function scoresOf({ scene }: Client): string {
  const fighters = [...scene.bodies.values()].flatMap((body) => fighterOf(body) ?? []);
  fighters.sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
  return fighters.map(({ name, score, health }) => `${name}: ${score} (${health}%)`).join(", ");
}
