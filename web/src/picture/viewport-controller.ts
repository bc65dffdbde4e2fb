// Keeps what is on the screen in step with the camera and with the renderer in the worker.
import type { Remote } from "comlink";
import { type Camera, type Rect, type Size, viewOf } from "./camera.ts";
import { html } from "./dom.ts";
import { Gestures } from "./gestures.ts";
import { Minimap, minimapSize } from "./minimap.ts";
import { type Renderer, type Rendering, type Tile, viewportOf } from "./renderer.ts";
import { TaskQueue } from "./task-queue.ts";
import { TileView } from "./tile-view.ts";
import type { CanvasEvents, SceneInfo, Viewport } from "./types.ts";

const REST_MILLISECONDS = 120;
const DOUBLE_CLICK_MILLISECONDS = 700;

export type Task = (renderer: Remote<Renderer>) => Promise<void>;

export class ViewportController {
  readonly tiles = new TileView();
  readonly surface = html("div", "nl-surface", this.tiles.element);
  readonly gestures = new Gestures(this.surface, () => this.#moved());
  readonly minimap = new Minimap((point) =>
    this.gestures.moveTo({ ...this.gestures.camera, ...point }),
  );
  scene: SceneInfo | null = null;
  readonly #events: CanvasEvents;
  #renderer: Remote<Renderer> | null = null;
  #queue = new TaskQueue();
  #clickTime = -Infinity;
  #isRefreshing = false;
  #isMinimapStale = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(events: CanvasEvents) {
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

  attach(renderer: Remote<Renderer> | null): void {
    this.#queue.abandon();
    this.#queue = new TaskQueue();
    this.#renderer = renderer;
    this.#isRefreshing = false;
    this.scene = null;
    clearTimeout(this.#rest);
    this.gestures.setBounds(this.gestures.screen, null);
    this.tiles.draw(null);
    this.minimap.clear();
  }

  /** Tasks take turns, so that each finds the screen and the renderer with the same scene. */
  run(task: Task): Promise<void> {
    const renderer = this.#renderer;
    return renderer ? this.#queue.add(() => task(renderer)) : Promise.resolve();
  }

  /** For work that nobody waits for. */
  report(work: Promise<void>): void {
    work.catch((error) => this.#events.error?.(error));
  }

  isCurrent(renderer: Remote<Renderer>): boolean {
    return renderer === this.#renderer;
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
    this.gestures.setBounds(this.gestures.screen, scene);
    this.#isMinimapStale = true;
    this.#cut(camera, tile);
  }

  /** Draws again, as after a change of marks. */
  async redraw(renderer: Remote<Renderer>): Promise<void> {
    this.#isMinimapStale = true;
    await this.#fetchTile(renderer);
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
  async cutTo(renderer: Remote<Renderer>, camera: Camera): Promise<void> {
    const tile = await renderer.tile(camera, this.gestures.screen);
    if (this.isCurrent(renderer)) this.#cut(camera, tile);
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
    if (!this.tiles.serves(camera, screen)) this.#refresh();
    clearTimeout(this.#rest);
    this.#rest = setTimeout(
      () => this.report(this.run((renderer) => this.#settle(renderer))),
      REST_MILLISECONDS,
    );
  }

  #refresh(): void {
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    const task: Task = async (renderer) => {
      await this.#fetchTile(renderer, this.tiles.ahead(this.gestures.camera)).finally(() => {
        this.#isRefreshing = false;
      });
      if (this.scene && !this.tiles.serves(this.gestures.camera, this.gestures.screen)) {
        this.#refresh();
      }
    };
    this.report(this.run(task));
  }

  async #fetchTile(renderer: Remote<Renderer>, camera = this.gestures.camera): Promise<void> {
    const tile = await renderer.tile(camera, this.gestures.screen);
    if (!this.isCurrent(renderer)) return;
    this.tiles.draw(tile);
    this.tiles.place(this.gestures.camera, this.gestures.screen);
  }

  /** The work that can wait until the view is at rest: a sharp tile, and the minimap. */
  async #settle(renderer: Remote<Renderer>): Promise<void> {
    const { scene } = this;
    if (!scene) return;
    await this.#fetchTile(renderer);
    if (this.#isMinimapStale) {
      this.#isMinimapStale = false;
      const size = minimapSize(scene, this.gestures.screen);
      const markup = await renderer.overview(scene, size);
      if (!this.isCurrent(renderer)) return;
      this.minimap.draw(scene, size, markup);
      this.minimap.place(this.view);
    }
    if (this.isCurrent(renderer)) this.#events.view?.(this.viewport);
  }
}
