// The live drawing. types.ts says what each member does.
import type { Remote } from "comlink";
import { type Camera, clamp, fitted, MOST_SCALE, revealing } from "./camera.ts";
import { html, painted } from "./dom.ts";
import { type Actions, listenToKeys, listenToPointer } from "./input.ts";
import { legendMarkup } from "./legend.ts";
import { Projector } from "./projector.ts";
import type { Frame, Place, SceneRequest, Stage, Step } from "./stage.ts";
import {
  type Canvas,
  type CanvasEvents,
  defaultViewOptions,
  type Highlight,
  type Overlay,
  type SceneInfo,
  type Target,
  type Theme,
  type ViewOptions,
  type Viewport,
} from "./types.ts";
import { tag } from "./xml.ts";

const ZOOM_STEP = 1.3;

/** A task that may leave the camera to glide somewhere once its turn is over. */
type Action = (stage: Remote<Stage>) => Promise<Camera | undefined>;

export class GraphCanvas implements Canvas {
  readonly element = html("div", "nl-canvas nl-light");
  readonly #legend = html("div", "nl-legend");
  readonly #voice = html("div", "nl-voice");
  readonly #events: CanvasEvents;
  readonly #projector: Projector;
  readonly #resizing = new ResizeObserver(() => this.#resized());
  #options: ViewOptions = defaultViewOptions;
  #overlay: Overlay | null = null;
  /** The graph opened while the element had no size, so its camera was a guess. */
  #openedUnseen = false;

  constructor(events: CanvasEvents = {}) {
    this.#events = events;
    this.#projector = new Projector(events);
    const { element } = this;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "Graph. Arrow keys walk from node to node, and Enter selects.";
    this.#legend.hidden = true;
    this.#voice.ariaLive = "polite";
    element.append(
      this.#projector.surface,
      this.#projector.minimap.element,
      this.#legend,
      this.#voice,
    );
    this.#resizing.observe(element);

    const actions: Actions = {
      isHorizontal: () => this.#options.direction === "horizontal",
      choose: (target) => this.#choose(target),
      toggleGroup: (group) => this.toggleGroup(group),
      enter: (graph, fromNode) => events.enter?.(graph, fromNode),
      jump: (value) => this.jump(value),
      walk: (step) => this.#walk(step),
    };
    listenToPointer(this.#projector, actions);
    listenToKeys(element, this.#projector, actions);
  }

  get theme(): Theme {
    return this.element.classList.contains("nl-dark") ? "dark" : "light";
  }

  set theme(theme: Theme) {
    this.element.classList.replace(`nl-${this.theme}`, `nl-${theme}`);
  }

  get wheel(): "scroll" | "zoom" {
    return this.#projector.gestures.wheel;
  }

  set wheel(wheel: "scroll" | "zoom") {
    this.#projector.gestures.wheel = wheel;
  }

  get passive(): boolean {
    return this.#projector.gestures.passive;
  }

  set passive(passive: boolean) {
    this.#projector.gestures.passive = passive;
    this.element.classList.toggle("nl-passive", passive);
  }

  get minimap(): boolean {
    return this.#projector.minimap.enabled;
  }

  set minimap(enabled: boolean) {
    this.#projector.minimap.enabled = enabled;
    this.#projector.minimap.place(this.#projector.view);
  }

  get scene(): SceneInfo | null {
    return this.#projector.scene;
  }

  get viewport(): Viewport {
    return this.#projector.viewport;
  }

  attach(stage: Remote<Stage> | null): void {
    this.#projector.attach(stage);
    this.element.classList.remove("drawn");
    this.#legend.hidden = true;
    this.#voice.textContent = "";
  }

  async show(graph: number, options: ViewOptions, viewport?: Viewport): Promise<void> {
    this.#options = { ...options };
    await this.#projector.run(async (stage) => {
      this.#openedUnseen = !this.#measure() && !viewport;
      const { screen } = this.#projector.gestures;
      this.#present(stage, await stage.open(this.#request(graph), screen, viewport));
    });
    await painted();
  }

  setOptions(options: ViewOptions): Promise<void> {
    this.#options = { ...options };
    return this.#act((stage) => this.#change(stage));
  }

  setOverlay(overlay: Overlay | null): Promise<void> {
    if (overlay === null && this.#overlay === null) return Promise.resolve();
    this.#overlay = overlay;
    return this.#act((stage) => this.#change(stage));
  }

  toggleGroup(group: number): Promise<void> {
    return this.#act((stage) => this.#change(stage, { toggle: group }));
  }

  select(target: Target | null, { reveal = true } = {}): Promise<void> {
    return this.#act(async (stage) => {
      await stage.mark({ selection: target });
      await this.#projector.redraw(stage);
      return target && reveal ? this.#reveal(stage, target) : undefined;
    });
  }

  reveal(target: Target): Promise<void> {
    return this.#act((stage) => this.#reveal(stage, target));
  }

  highlight(highlight: Highlight | null): Promise<void> {
    return this.#act(async (stage) => {
      await stage.mark({ highlight });
      await this.#projector.redraw(stage);
      return undefined;
    });
  }

  jump(value: number): Promise<void> {
    return this.#act(async (stage) =>
      this.#focus(stage, await stage.jump(value, this.#projector.destinationView)),
    );
  }

  fit(): void {
    if (this.scene) this.#goTo(fitted(this.scene, this.#projector.gestures.screen));
  }

  zoomIn(): void {
    this.#zoomTo(this.#projector.gestures.destination.scale * ZOOM_STEP);
  }

  zoomOut(): void {
    this.#zoomTo(this.#projector.gestures.destination.scale / ZOOM_STEP);
  }

  actualSize(): void {
    this.#zoomTo(1);
  }

  restore(viewport: Viewport): Promise<void> {
    return this.#act((stage) => this.#cutTo(stage, viewport));
  }

  destroy(): void {
    this.attach(null);
    this.#resizing.disconnect();
    this.#projector.gestures.destroy();
    this.element.remove();
  }

  #request(graph: number): SceneRequest {
    return { graph, options: this.#options, overlay: this.#overlay };
  }

  /** Returns whether the element has a size. */
  #measure(): boolean {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return false;
    this.#projector.resize({ width, height });
    return true;
  }

  #resized(): void {
    if (!this.#measure() || !this.#openedUnseen) return;
    this.#openedUnseen = false;
    this.#projector.report(this.#act((stage) => this.#cutTo(stage, undefined)));
  }

  async #act(action: Action): Promise<void> {
    const projector = this.#projector;
    let glide: Promise<void> | undefined;
    await projector.run(async (stage) => {
      const camera = projector.scene ? await action(stage) : undefined;
      if (!camera || !projector.isCurrent(stage)) return;
      if (projector.isNear(camera)) glide = projector.gestures.glideTo(camera);
      else await projector.cutTo(stage, camera);
    });
    await glide;
    await painted();
  }

  #present(stage: Remote<Stage>, frame: Frame): void {
    if (!this.#projector.isCurrent(stage)) return;
    this.#projector.present(frame);
    this.#drawLegend(frame.scene);
    this.element.classList.add("drawn");
  }

  #drawLegend(scene: SceneInfo): void {
    const { markup, width, height } = legendMarkup(scene.legend, this.#overlay);
    this.#legend.innerHTML = markup && tag("svg", { width, height }, markup);
    this.#legend.hidden = !markup;
  }

  async #change(stage: Remote<Stage>, extra?: Partial<SceneRequest>): Promise<undefined> {
    const { destination, screen } = this.#projector.gestures;
    const request = { ...this.#request(this.scene?.graph ?? 0), ...extra };
    this.#present(stage, await stage.change(request, destination, screen));
  }

  async #cutTo(stage: Remote<Stage>, viewport: Viewport | undefined): Promise<undefined> {
    const camera = await stage.cameraAt(viewport, this.#projector.gestures.screen);
    await this.#projector.cutTo(stage, camera);
  }

  async #reveal(stage: Remote<Stage>, target: Target): Promise<Camera | undefined> {
    const place = await stage.locate(target);
    this.#openedUnseen = false;
    this.#measure();
    if (place?.hidden) return this.#change(stage, { reveal: target });
    return place ? this.#cameraFor(place) : undefined;
  }

  #cameraFor(place: Place): Camera | undefined {
    const { destination, screen } = this.#projector.gestures;
    const camera = revealing(place.rect, destination, screen);
    return camera === destination ? undefined : camera;
  }

  async #focus(stage: Remote<Stage>, place: Place | null): Promise<Camera | undefined> {
    if (!place) return undefined;
    await this.#projector.redraw(stage);
    this.#voice.textContent = place.text;
    return this.#cameraFor(place);
  }

  #walk(step: Step): Promise<void> {
    return this.#act(async (stage) => {
      const place = await stage.step(step, this.#projector.destinationView);
      if (place?.target) this.#events.focus?.(place.target, place.text);
      return this.#focus(stage, place);
    });
  }

  #choose(target: Target | null): Promise<void> {
    const drawn = this.select(target, { reveal: false });
    this.#events.select?.(target);
    return drawn;
  }

  #zoomTo(scale: number): void {
    const { destination, leastScale } = this.#projector.gestures;
    this.#goTo({ ...destination, scale: clamp(scale, leastScale, MOST_SCALE) });
  }

  #goTo(camera: Camera): void {
    const projector = this.#projector;
    if (!projector.scene) return;
    const isNear = projector.isNear(camera);
    projector.report(isNear ? projector.gestures.glideTo(camera) : this.#act(async () => camera));
  }
}
