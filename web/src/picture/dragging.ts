// Dragging by mouse, and dragging and pinching by touch. Points are in the window's pixels.
import type { Point } from "./camera.ts";

/** A mouse that strays no further than this has clicked. */
const CLICK_PIXELS = 4;

export interface Draggable {
  /** With no fingers, it is the mouse that asks. */
  accepts(fingers: number): boolean;
  /** What lay under `from` goes to `to`, and grows by the factor. */
  drag(from: Point, to: Point, factor: number): void;
}

export function pointOf({ clientX, clientY }: MouseEvent | Touch): Point {
  return { x: clientX, y: clientY };
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

function suppress(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** It listens to the whole window, since the mouse may leave the picture. */
function followMouse(down: MouseEvent, view: Window, target: Draggable, signal: AbortSignal): void {
  const pressed = new AbortController();
  const options = { capture: true, signal: pressed.signal };
  let last = pointOf(down);
  let hasStrayed = false;

  function move(event: MouseEvent): void {
    suppress(event);
    const point = pointOf(event);
    hasStrayed ||= distance(pointOf(down), point) > CLICK_PIXELS;
    target.drag(last, point, 1);
    last = point;
  }

  function release(): void {
    pressed.abort();
    if (!hasStrayed) return;
    view.addEventListener("click", suppress, true);
    setTimeout(() => view.removeEventListener("click", suppress, true));
  }

  view.addEventListener("mousemove", move, options);
  view.addEventListener("mouseup", release, options);
  view.addEventListener("selectstart", suppress, options);
  view.addEventListener("dragstart", suppress, options);
  signal.addEventListener("abort", release, options);
}

/** Where the first two fingers are. One finger has no spread. */
function gripOf({ touches: [first, second = first] }: TouchEvent) {
  if (!first || !second) return undefined;
  const [one, other] = [pointOf(first), pointOf(second)];
  const middle = { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 };
  return { middle, spread: distance(one, other) };
}

function followFingers(surface: HTMLElement, target: Draggable, signal: AbortSignal): void {
  let grip: ReturnType<typeof gripOf>;

  function regrip(event: TouchEvent): void {
    const isHeld = grip && event.type !== "touchstart";
    grip = isHeld || target.accepts(event.touches.length) ? gripOf(event) : undefined;
  }

  function move(event: TouchEvent): void {
    const next = gripOf(event);
    if (!grip || !next) return;
    if (event.cancelable) event.preventDefault();
    const factor = grip.spread > 0 && next.spread > 0 ? next.spread / grip.spread : 1;
    target.drag(grip.middle, next.middle, factor);
    grip = next;
  }

  function start(event: TouchEvent): void {
    regrip(event);
    // A box that leaves the picture under a finger still gets its events, but can't pass them up.
    const touched = event.target as HTMLElement;
    touched.addEventListener("touchmove", move, { passive: false });
    touched.addEventListener("touchend", regrip);
    touched.addEventListener("touchcancel", regrip);
  }

  surface.addEventListener("touchstart", start, { signal, passive: true });
  // A browser lets a move be prevented only if a listener was there before the touch.
  surface.addEventListener("touchmove", move, { signal, passive: false });
}

export function listenToDrags(surface: HTMLElement, target: Draggable, signal: AbortSignal): void {
  function press(event: MouseEvent): void {
    const view = surface.ownerDocument.defaultView;
    if (view && event.button <= 1 && target.accepts(0)) followMouse(event, view, target, signal);
  }

  surface.addEventListener("mousedown", press, { signal });
  followFingers(surface, target, signal);
}
