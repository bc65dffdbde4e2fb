// Dragging and pinching, by mouse, pen or fingers. Points are in the window's pixels.
import type { Point } from "./camera.ts";

/** A mouse that strays no further than this has clicked. A browser judges a tap by itself. */
const CLICK_PIXELS = 4;

export interface Draggable {
  /** A mouse or a pen counts as no fingers. */
  accepts(fingers: number): boolean;
  /** What lay under `from` goes to `to`, and grows by the factor. */
  drag(from: Point, to: Point, factor: number): void;
}

export function pointOf({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY };
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** Where the first two pointers are. One alone has no spread. */
function gripOf(pointers: Map<number, Point>) {
  const [one = { x: 0, y: 0 }, other = one] = pointers.values();
  const middle = { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 };
  return { middle, spread: distance(one, other) };
}

function suppressNextClick(view: Window): void {
  const suppress = (event: Event) => event.stopImmediatePropagation();
  view.addEventListener("click", suppress, true);
  setTimeout(() => view.removeEventListener("click", suppress, true));
}

export function listenToDrags(surface: HTMLElement, target: Draggable, signal: AbortSignal): void {
  const pointers = new Map<number, Point>();
  let pressed = new AbortController();
  let start: Point = { x: 0, y: 0 };
  let hasStrayed = false;
  let isHeld = false;

  function press(event: PointerEvent): void {
    const view = surface.ownerDocument.defaultView;
    if (!view || event.button > 1) return;
    // The first finger starts afresh, even if the end of an earlier drag never arrived.
    if (event.isPrimary) pointers.clear();
    start = pointOf(event);
    hasStrayed = false;
    pointers.set(event.pointerId, start);
    isHeld = target.accepts(event.pointerType === "touch" ? pointers.size : 0);

    // The pointer may leave the picture, and the box under it may be drawn anew.
    pressed.abort();
    pressed = new AbortController();
    const options = { capture: true, signal: pressed.signal };
    view.addEventListener("pointermove", move, options);
    view.addEventListener("pointerup", release, options);
    view.addEventListener("pointercancel", release, options);
  }

  function move(event: PointerEvent): void {
    if (!pointers.has(event.pointerId)) return;
    // A context menu swallows the release of its button.
    if (event.buttons === 0 && event.pointerType === "mouse") {
      release(event);
      return;
    }
    const before = gripOf(pointers);
    pointers.set(event.pointerId, pointOf(event));
    const after = gripOf(pointers);
    hasStrayed ||= event.pointerType !== "touch" && distance(start, after.middle) > CLICK_PIXELS;
    const factor = before.spread > 0 && after.spread > 0 ? after.spread / before.spread : 1;
    if (isHeld) target.drag(before.middle, after.middle, factor);
  }

  function release({ pointerId, view }: PointerEvent): void {
    if (pointers.delete(pointerId) && hasStrayed && view) suppressNextClick(view);
    if (pointers.size === 0) pressed.abort();
  }

  /** Otherwise a page that one finger may scroll would take the pinch too. */
  function keepTouches(event: TouchEvent): void {
    if (isHeld && pointers.size > 1 && event.cancelable) event.preventDefault();
  }

  surface.addEventListener("pointerdown", press, { signal });
  surface.addEventListener("touchmove", keepTouches, { signal, passive: false });
  signal.addEventListener("abort", () => pressed.abort());
}
