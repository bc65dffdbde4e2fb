// Keeps what is on the screen in step with the camera and with the stage in the worker.
import type { Remote } from "comlink";
import { type Camera, type Rect, type Size, viewOf } from "./camera.ts";
import { html } from "./dom.ts";
import { Gestures } from "./gestures.ts";
import { Minimap, minimapSize } from "./minimap.ts";
import { SheetView } from "./sheet-view.ts";
import { type Frame, type Sheet, type Stage, viewportOf } from "./stage.ts";
import type { CanvasEvents, SceneInfo, Viewport } from "./types.ts";

const REST_MILLISECONDS = 120;
const DOUBLE_CLICK_MILLISECONDS = 700;

export type Task = (stage: Remote<Stage>) => Promise<void>;

/** The turns of one model. Calls to a model that was closed never settle, so it can be left. */
class Turns {
  #last: Promise<unknown> = Promise.resolve();
  readonly #waiting = new Set<() => void>();
  #isLeft = false;

  constructor(readonly stage: Remote<Stage>) {}

  join(task: Task): Promise<void> {
    const turn = this.#last.then(() => (this.#isLeft ? undefined : task(this.stage)));
    this.#last = turn.catch(() => {});
    return new Promise((resolve, reject) => {
      this.#waiting.add(resolve);
      turn.then(resolve, reject).finally(() => this.#waiting.delete(resolve));
    });
  }

  leave(): void {
    this.#isLeft = true;
    for (const resolve of this.#waiting) resolve();
  }
}

export class Projector {
  readonly sheets = new SheetView();
  readonly surface = html("div", "nl-surface", this.sheets.element);
  readonly gestures = new Gestures(this.surface, () => this.#moved());
  readonly minimap = new Minimap((point) =>
    this.gestures.moveTo({ ...this.gestures.camera, ...point }),
  );
  scene: SceneInfo | null = null;
  readonly #events: CanvasEvents;
  #turns: Turns | null = null;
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
    return viewportOf(this.gestures.destination, this.sheets.sheet?.anchor ?? null);
  }

  attach(stage: Remote<Stage> | null): void {
    this.#turns?.leave();
    this.#turns = stage && new Turns(stage);
    this.#isRefreshing = false;
    this.scene = null;
    clearTimeout(this.#rest);
    this.gestures.setBounds(this.gestures.screen, null);
    this.sheets.draw(null);
    this.minimap.clear();
  }

  /** Tasks take turns, so that each finds the screen and the stage with the same scene. */
  run(task: Task): Promise<void> {
    return this.#turns?.join(task) ?? Promise.resolve();
  }

  /** For work that nobody waits for. */
  report(work: Promise<void>): void {
    work.catch((error) => this.#events.error?.(error));
  }

  isCurrent(stage: Remote<Stage>): boolean {
    return stage === this.#turns?.stage;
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

  present({ scene, camera, sheet }: Frame): void {
    this.scene = scene;
    this.gestures.setBounds(this.gestures.screen, scene);
    this.#isMinimapStale = true;
    this.#cut(camera, sheet);
  }

  /** Draws again, as after a change of marks. */
  async redraw(stage: Remote<Stage>): Promise<void> {
    this.#isMinimapStale = true;
    await this.#fetchSheet(stage);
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
  async cutTo(stage: Remote<Stage>, camera: Camera): Promise<void> {
    const sheet = await stage.sheet(camera, this.gestures.screen);
    if (this.isCurrent(stage)) this.#cut(camera, sheet);
  }

  #cut(camera: Camera, sheet: Sheet): void {
    this.sheets.draw(sheet);
    this.gestures.moveTo(camera);
  }

  #moved(): void {
    if (!this.scene) return;
    const { camera, screen } = this.gestures;
    this.sheets.place(camera, screen);
    this.minimap.place(this.view);
    if (!this.sheets.serves(camera, screen)) this.#refresh();
    clearTimeout(this.#rest);
    this.#rest = setTimeout(
      () => this.report(this.run((stage) => this.#settle(stage))),
      REST_MILLISECONDS,
    );
  }

  #refresh(): void {
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    const task: Task = async (stage) => {
      await this.#fetchSheet(stage, this.sheets.ahead(this.gestures.camera)).finally(() => {
        this.#isRefreshing = false;
      });
      if (this.scene && !this.sheets.serves(this.gestures.camera, this.gestures.screen)) {
        this.#refresh();
      }
    };
    this.report(this.run(task));
  }

  async #fetchSheet(stage: Remote<Stage>, camera = this.gestures.camera): Promise<void> {
    const sheet = await stage.sheet(camera, this.gestures.screen);
    if (!this.isCurrent(stage)) return;
    this.sheets.draw(sheet);
    this.sheets.place(this.gestures.camera, this.gestures.screen);
  }

  /** The work that can wait until the view is at rest: a sharp sheet, and the minimap. */
  async #settle(stage: Remote<Stage>): Promise<void> {
    const { scene } = this;
    if (!scene) return;
    await this.#fetchSheet(stage);
    if (this.#isMinimapStale) {
      this.#isMinimapStale = false;
      const size = minimapSize(scene, this.gestures.screen);
      const markup = await stage.overview(scene, size);
      if (!this.isCurrent(stage)) return;
      this.minimap.draw(scene, size, markup);
      this.minimap.place(this.view);
    }
    if (this.isCurrent(stage)) this.#events.view?.(this.viewport);
  }
}
