// Keeps what is on the screen in step with the camera and with the renderer in the worker.
import type { Remote } from "comlink";
import { TaskQueue } from "../tasks/task-queue.ts";
import { type Camera, type Rect, type Size, viewOf } from "./camera.ts";
import { displayed, html } from "./dom.ts";
import { Gestures } from "./gestures.ts";
import { Minimap, minimapSize } from "./minimap.ts";
import type { Renderer, Rendering, Tile } from "./renderer.ts";
import { TileView } from "./tile-view.ts";
import type { SceneInfo, Viewport } from "./types.ts";
import { viewportOf } from "./viewport.ts";

const REST_MILLISECONDS = 120;
const DOUBLE_CLICK_MILLISECONDS = 700;

export interface ViewportEvents {
  /** The view came to rest after a pan, a zoom or a new layout. */
  view(): void;
  /** Work that no promise waits for has failed. */
  error(error: Error): void;
}

export class ViewportController {
  readonly tiles = new TileView();
  readonly surface = html("div", "nl-surface", this.tiles.element);
  readonly gestures = new Gestures(this.surface, () => this.#moved());
  readonly minimap = new Minimap((point) =>
    this.gestures.moveTo({ ...this.gestures.camera, ...point }),
  );
  /** Fires "move" whenever the camera is placed, and "rest" once it has stopped. */
  readonly motion = new EventTarget();
  scene: SceneInfo | null = null;
  readonly renderer: Remote<Renderer>;
  readonly #events: ViewportEvents;
  readonly #queue = new TaskQueue();
  #clickTime = -Infinity;
  #firstPaint: Promise<void> | undefined;
  #isRefreshing = false;
  #isMinimapStale = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(renderer: Remote<Renderer>, events: ViewportEvents) {
    this.renderer = renderer;
    this.#events = events;
    this.surface.addEventListener("click", () => {
      this.#clickTime = performance.now();
    });
  }

  get view(): Rect {
    return viewOf(this.gestures.camera, this.gestures.screen);
  }

  /** The view once the camera has stopped gliding. */
  get destinationView(): Rect {
    return viewOf(this.gestures.destination, this.gestures.screen);
  }

  get viewport(): Viewport {
    return viewportOf(this.gestures.destination, this.tiles.tile?.anchor ?? null);
  }

  /** Tasks run in order, so that each finds the screen and the renderer with the same scene. */
  run<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#queue.add(task);
  }

  /** For work that nobody waits for. */
  report(work: Promise<unknown>): void {
    work.catch((error) => this.#events.error(error));
  }

  destroy(): void {
    this.scene = null;
    clearTimeout(this.#rest);
    this.gestures.destroy();
  }

  /** The top of the view and its middle across stay where they are. */
  resize(screen: Size): void {
    const { width, height } = this.gestures.screen;
    if (screen.width === width && screen.height === height) return;
    const { x } = this.gestures.camera;
    this.gestures.setBounds(screen, this.scene);
    this.#isMinimapStale = true;
    // A click may open a panel, and a second click must still find the drawing where it was.
    const wasJustClicked = performance.now() - this.#clickTime < DOUBLE_CLICK_MILLISECONDS;
    this.gestures.moveTo(wasJustClicked ? this.gestures.camera : { ...this.gestures.camera, x });
  }

  present({ scene, camera, tile }: Rendering): void {
    this.scene = scene;
    this.#firstPaint ??= displayed();
    this.gestures.setBounds(this.gestures.screen, scene);
    this.#isMinimapStale = true;
    this.#cut(camera, tile);
  }

  /** Draws again, as after a change of marks. */
  async redraw(): Promise<void> {
    this.#isMinimapStale = true;
    await this.#fetchTile();
    this.#moved();
  }

  /** Whether to glide there: a long glide would only be a blur. */
  isNear(to: Camera): boolean {
    const { camera, screen } = this.gestures;
    const pixels = Math.hypot(to.x - camera.x, to.y - camera.y) * Math.max(to.scale, camera.scale);
    const octaves = Math.abs(Math.log2(to.scale / camera.scale));
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    return !isStill && pixels < Math.max(screen.width, screen.height) && octaves < 1.5;
  }

  /** Moves at once, with no frame in which the screen is blank. */
  async cutTo(camera: Camera): Promise<void> {
    const tile = await this.renderer.tile(camera, this.gestures.screen);
    this.#cut(camera, tile);
  }

  #cut(camera: Camera, tile: Tile): void {
    this.tiles.draw(tile);
    this.gestures.moveTo(camera);
  }

  #moved(): void {
    if (!this.scene) return;
    const { camera, screen } = this.gestures;
    this.tiles.place(camera, screen);
    this.minimap.place(this.view);
    this.motion.dispatchEvent(new Event("move"));
    if (!this.tiles.serves(camera, screen)) this.#refresh();
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.report(this.run(() => this.#settle())), REST_MILLISECONDS);
  }

  #refresh(): void {
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    const task = async () => {
      await this.#firstPaint;
      await this.#fetchTile(this.tiles.ahead(this.gestures.camera)).finally(() => {
        this.#isRefreshing = false;
      });
      if (this.scene && !this.tiles.serves(this.gestures.camera, this.gestures.screen)) {
        this.#refresh();
      }
    };
    this.report(this.run(task));
  }

  async #fetchTile(camera = this.gestures.camera): Promise<void> {
    const tile = await this.renderer.tile(camera, this.gestures.screen);
    this.tiles.draw(tile);
    this.tiles.place(this.gestures.camera, this.gestures.screen);
  }

  /** The work that can wait until the view is at rest: a sharp tile, and the minimap. */
  async #settle(): Promise<void> {
    const { scene } = this;
    if (!scene) return;
    await this.#fetchTile();
    if (this.#isMinimapStale) {
      this.#isMinimapStale = false;
      const size = minimapSize(scene, this.gestures.screen);
      const markup = await this.renderer.overview(scene, size);
      this.minimap.draw(scene, size, markup);
      this.minimap.place(this.view);
    }
    this.#events.view();
    this.motion.dispatchEvent(new Event("rest"));
  }
}
