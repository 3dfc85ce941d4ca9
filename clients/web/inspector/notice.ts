/** A plain message over the stage. */

import { byId, setText } from "./dom.js";

export function showNotice(text: string, asksForToken = false): void {
  setText(byId("notice-text", "p"), text);
  byId("token-form", "form").hidden = !asksForToken;
  byId("notice", "div").hidden = false;
}

export function hideNotice(): void {
  byId("notice", "div").hidden = true;
}
