/** A plain message over the stage. */

import { byId, setText } from "./dom.js";

export interface Offers {
  /** Whether it has the form for a token. */
  token?: boolean;
  /** A button. */
  action?: { label: string; run(): void };
}

export function showNotice(text: string, { token = false, action }: Offers = {}): void {
  setText(byId("notice-text", "p"), text);
  byId("token-form", "form").hidden = !token;
  const button = byId("notice-action", "button");
  setText(button, action?.label ?? "");
  button.hidden = !action;
  button.onclick = action?.run ?? null;
  byId("notice", "div").hidden = false;
}

export function hideNotice(): void {
  byId("notice", "div").hidden = true;
}
