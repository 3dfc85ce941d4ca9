/** The buttons and the score of the pinball table that `carom demo` runs as its backend. */

import type { Description } from "../../src/index.js";
import { byId, setText } from "../dom.js";
import { count } from "../format.js";
import type { StartGame } from "./game.js";

/** The page sends one byte, with a bit for each button that is down. The backend sends the score as text. */
const [LEFT, RIGHT, LAUNCH] = [1, 2, 4];

export function isPinballTable(level: Description | undefined): boolean {
  return level?.labels.markers.some(({ name }) => name === "flipper_left") ?? false;
}

export const startPinball: StartGame = async ({ player, keys }) => {
  const score = byId("score", "p");
  let sent: number | undefined;
  const sendButtons = (): void => {
    const launch = keys.isHeld("up") || keys.isHeld("down");
    const buttons = LEFT * +keys.isHeld("left") + RIGHT * +keys.isHeld("right") + LAUNCH * +launch;
    if (buttons !== sent) player.send(Uint8Array.of(buttons)).catch(() => (sent = undefined));
    sent = buttons;
  };
  keys.onRelease = sendButtons;
  return {
    hint: "← → flippers · Space launch",
    update() {
      sendButtons();
      for (const event of player.poll()) {
        if (event.type !== "message") continue;
        setText(score, count(Number(new TextDecoder().decode(event.data))));
        score.hidden = false;
      }
    },
  };
};
