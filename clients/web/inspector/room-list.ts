/** The buttons for the rooms, and for the maps that have no room yet. */

import { byId, element } from "./dom.js";
import type { Directory } from "./server.js";

const MOST_LISTED = 200;

export function showRoomList({ rooms, levels }: Directory, current: string, choose: (room: string) => void): void {
  const open = new Set(rooms.slice(0, MOST_LISTED).map(({ name }) => name));
  const names = [...new Set([...open, ...levels.slice(0, MOST_LISTED), current])];
  // A map's button stays in its place when its room opens.
  const buttons = names.sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => {
    const button = element("button", name);
    button.ariaCurrent = String(name === current);
    if (!open.has(name) && name !== current) Object.assign(button, { className: "unopened", title: "Open this map" });
    button.addEventListener("click", () => choose(name));
    return button;
  });
  const nav = byId("rooms", "nav");
  const isSame =
    buttons.length === nav.children.length && buttons.every((one, at) => one.isEqualNode(nav.children[at] ?? null));
  if (isSame) return;
  nav.replaceChildren(...buttons);
  revealCurrent();
}

/** Scrolls only the list, since on a phone the page itself may be scrolled to a panel. */
export function revealCurrent(): void {
  const nav = byId("rooms", "nav");
  const button = nav.querySelector<HTMLElement>('[aria-current="true"]');
  if (button) nav.scrollLeft = button.offsetLeft - (nav.clientWidth - button.offsetWidth) / 2;
}
