// The DOM of the live drawing. It holds one tile, a little larger than the screen, on a layer that
// the compositor moves and scales. A new tile keeps the elements that it shares with the last.
import { type Camera, centerOf, clamp, contains, grown, type Size, viewOf } from "./camera.ts";
import { html, svg } from "./dom.ts";
import { LAYER_COUNT } from "./markup.ts";
import type { Tile } from "./renderer.ts";
import { OVERSCAN } from "./viewport.ts";

/** How far a tile may be stretched or shrunk before a sharper one is needed. */
const MOST_STRETCH = 1.6;
const MOST_LEAD = OVERSCAN / 2;

class Layer {
  readonly group = svg("g");
  /** By their markup, which changes whenever their look does. */
  #elements = new Map<string, Element>();

  /** Elements that stay keep their order, since every tile lists them in the scene's. */
  update(list: string[]): void {
    const wanted = new Set(list);
    for (const [markup, element] of this.#elements) {
      if (wanted.has(markup)) continue;
      element.remove();
      this.#elements.delete(markup);
    }
    let missing: string[] = [];
    for (const markup of wanted) {
      const present = this.#elements.get(markup);
      if (!present) {
        missing.push(markup);
      } else if (missing.length > 0) {
        present.insertAdjacentHTML("beforebegin", missing.join(""));
        this.#remember(missing, present.previousElementSibling);
        missing = [];
      }
    }
    if (missing.length === 0) return;
    this.group.insertAdjacentHTML("beforeend", missing.join(""));
    this.#remember(missing, this.group.lastElementChild);
  }

  #remember(run: string[], last: Element | null): void {
    let element = last;
    for (const markup of run.reverse()) {
      if (element) this.#elements.set(markup, element);
      element = element?.previousElementSibling ?? null;
    }
  }
}

export class TileView {
  readonly #layers = Array.from({ length: LAYER_COUNT }, () => new Layer());
  readonly #root = svg("g", ...this.#layers.map((layer) => layer.group));
  readonly element = html("div", "nl-tile", svg("svg", this.#root));
  #tile: Tile | null = null;

  constructor() {
    this.element.ariaHidden = "true";
  }

  get tile(): Tile | null {
    return this.#tile;
  }

  draw(tile: Tile | null): void {
    if (tile && tile.scale !== this.#tile?.scale) {
      // The half pixel puts thin lines on whole pixels.
      this.#root.setAttribute("transform", `translate(.5 .5)scale(${tile.scale})`);
    }
    this.#tile = tile;
    for (const [index, layer] of this.#layers.entries()) layer.update(tile?.layers[index] ?? []);
  }

  place(camera: Camera, screen: Size): void {
    if (!this.#tile) return;
    const { origin, scale } = this.#tile;
    const snapped = (pixels: number) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    const x = snapped((origin.x - camera.x) * camera.scale + screen.width / 2);
    const y = snapped((origin.y - camera.y) * camera.scale + screen.height / 2);
    this.element.style.transform = `translate(${x}px,${y}px) scale(${camera.scale / scale})`;
  }

  /** Whether the tile will do while the view moves on. */
  serves(camera: Camera, screen: Size): boolean {
    if (!this.#tile) return false;
    const stretch = camera.scale / this.#tile.scale;
    const needed = grown(viewOf(camera, screen), OVERSCAN / 3 / camera.scale);
    return Math.max(stretch, 1 / stretch) < MOST_STRETCH && contains(this.#tile.area, needed);
  }

  /** The middle of the next tile: ahead of the camera, in the direction in which it has moved. */
  ahead(camera: Camera): Camera {
    if (this.#tile?.scale !== camera.scale) return camera;
    const { x, y } = centerOf(this.#tile.area);
    const lead = (moved: number) =>
      clamp(moved, -MOST_LEAD / camera.scale, MOST_LEAD / camera.scale);
    return { ...camera, x: camera.x + lead(camera.x - x), y: camera.y + lead(camera.y - y) };
  }

  /** Thickens a value's edges under the pointer. */
  hover(value: number | undefined): void {
    for (const line of this.#root.querySelectorAll(".nl-hover")) line.classList.remove("nl-hover");
    if (value === undefined) return;
    for (const line of this.#root.querySelectorAll(`[data-edge="${value}"]`)) {
      line.classList.add("nl-hover");
    }
  }
}
