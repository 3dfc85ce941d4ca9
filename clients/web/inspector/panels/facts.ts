/** Lists of named facts. */

import { element } from "../dom.js";

/** A fact that is false, missing or empty does not apply. */
export type Facts = Record<string, string | false | undefined>;

/** Leaves a list that has not changed alone, so that its text can be selected. Text stands in for a whole list. */
export function showFacts(list: HTMLElement, facts: Facts | string): void {
  const row = ([name, value]: [string, Facts[string]]) => (value ? [element("dt", name), element("dd", value)] : []);
  const next = element(
    "dl",
    ...(typeof facts === "string" ? [element("dt", facts)] : Object.entries(facts).flatMap(row)),
  );
  if (next.textContent !== list.textContent) list.replaceChildren(...next.childNodes);
}
