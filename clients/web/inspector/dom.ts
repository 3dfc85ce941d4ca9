/** The page's elements. Everything is put into them as text, so no name can become markup. */

type Tags = HTMLElementTagNameMap;

/** The element with this id, which the page must have. */
export function byId<K extends keyof Tags>(id: string, tag: K): Tags[K] {
  const found = document.querySelector<Tags[K]>(`${tag}#${id}`);
  if (!found) throw new Error(`the page has no ${tag} called ${id}`);
  return found;
}

export function element<K extends keyof Tags>(tag: K, ...children: (Node | string)[]): Tags[K] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function swatch(colour: string): HTMLElement {
  const made = element("span");
  made.className = "swatch";
  made.style.background = colour;
  return made;
}

/** Changes an element's text only if it differs, since a change costs a layout. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Gives a canvas one pixel for each of the screen's, and clears it for drawing in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  const [columns, rows] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Calls `handle` for keys pressed and released, but for those meant for a text field or the browser. */
export function onKey(handle: (code: string, down: boolean) => boolean, signal?: AbortSignal): void {
  const listen = (event: KeyboardEvent): void => {
    const down = event.type === "keydown";
    const typing = event.target instanceof HTMLInputElement && !["checkbox", "range"].includes(event.target.type);
    if (down && (typing || event.ctrlKey || event.metaKey || event.altKey)) return;
    if (handle(event.code, down)) event.preventDefault();
  };
  for (const type of ["keydown", "keyup"] as const) addEventListener(type, listen, signal && { signal });
}
