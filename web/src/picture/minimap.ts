// The whole scene in a corner, with a window on what is in view. A deep graph would be a hairline
// there, so each axis has a scale of its own.
import { clamp, contains, type Point, type Rect, type Size } from "./camera.ts";
import { html, svg } from "./dom.ts";

const LONGEST_SIDE = 200;
const SHORTEST_SIDE = 28;
const WIDEST_ACROSS = 96;
const MOST_SCALE = 0.12;
const MOST_STRETCH = 6;
const LEAST_WINDOW = 4;

export function minimapSize(scene: Size, screen: Size): Size {
  const side = (length: number, other: number, pixels: number) => {
    const most = Math.min(length > other ? LONGEST_SIDE : WIDEST_ACROSS, pixels / 3);
    const scale = Math.min(MOST_SCALE, (MOST_STRETCH * LONGEST_SIDE) / other);
    return Math.round(Math.max(Math.min(length * scale, most), SHORTEST_SIDE));
  };
  return {
    width: side(scene.width, scene.height, screen.width),
    height: side(scene.height, scene.width, screen.height),
  };
}

export class Minimap {
  readonly #drawing = svg("svg");
  readonly #window = html("div", "nl-window");
  readonly #map = html("div", "", this.#drawing);
  readonly element = html("div", "nl-minimap", this.#map, this.#window);
  enabled = true;
  #shown: { scene: Size; size: Size } | null = null;

  constructor(onPoint: (point: Point) => void) {
    this.element.hidden = true;
    this.element.ariaHidden = "true";
    this.#drawing.setAttribute("preserveAspectRatio", "none");
    const point = (event: PointerEvent) => {
      if (!this.#shown || !this.element.hasPointerCapture(event.pointerId)) return;
      const { scene } = this.#shown;
      const map = this.#map.getBoundingClientRect();
      onPoint({
        x: clamp((event.clientX - map.x) / map.width, 0, 1) * scene.width,
        y: clamp((event.clientY - map.y) / map.height, 0, 1) * scene.height,
      });
    };
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      point(event);
    });
    this.element.addEventListener("pointermove", point);
  }

  draw(scene: Size, size: Size, markup: string): void {
    this.#shown = { scene, size };
    this.#map.style.width = `${size.width}px`;
    this.#map.style.height = `${size.height}px`;
    this.#drawing.setAttribute("viewBox", `0 0 ${scene.width} ${scene.height}`);
    this.#drawing.innerHTML = markup;
  }

  clear(): void {
    this.#shown = null;
    this.element.hidden = true;
    this.#drawing.replaceChildren();
  }

  place(view: Rect): void {
    if (!this.#shown) return;
    const { scene, size } = this.#shown;
    const hidden = !this.enabled || contains(view, { x: 0, y: 0, ...scene });
    if (hidden !== this.element.hidden) this.element.hidden = hidden;
    if (hidden) return;
    const span = (start: number, length: number, whole: number, pixels: number) => {
      const first = clamp(start / whole, 0, 1) * pixels;
      const last = clamp((start + length) / whole, 0, 1) * pixels;
      const size = Math.round(Math.max(last - first, LEAST_WINDOW));
      return { offset: (first + last - size) / 2, size };
    };
    const across = span(view.x, view.width, scene.width, size.width);
    const down = span(view.y, view.height, scene.height, size.height);
    const { style } = this.#window;
    style.transform = `translate(${across.offset}px,${down.offset}px)`;
    style.width = `${across.size}px`;
    style.height = `${down.size}px`;
  }
}
