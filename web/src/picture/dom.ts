export function html<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const element = document.createElement(name);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  ...children: Node[]
): SVGElementTagNameMap[Name] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  element.append(...children);
  return element;
}

/** How much CSS `scale`, `transform` and `zoom` enlarge the element, as slides do. */
export function pageScaleOf(element: HTMLElement): number {
  const { width } = element.getBoundingClientRect();
  // offsetWidth is rounded, which must not pass for a scale.
  return Math.abs(width - element.offsetWidth) > 1 ? width / element.offsetWidth : 1;
}

/** Frames stop in a tab or an iframe that is out of sight, so waiting for one must give up. */
const LONGEST_FRAME = 250;

export function nextFrame(): Promise<void> {
  if (document.hidden) return Promise.resolve();
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, LONGEST_FRAME);
  });
}

/** Resolves once the browser has painted what is in the DOM now. */
export async function painted(): Promise<void> {
  await nextFrame();
  if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
}

/** A frame later still, so that work which follows doesn't take the processor from the drawing. */
export async function displayed(): Promise<void> {
  await painted();
  await painted();
}
