// The live drawing. types.ts says what each member does.
import type { Remote } from "comlink";
import { type Camera, clamp, fitted, MOST_SCALE, revealing } from "./camera.ts";
import { html, painted } from "./dom.ts";
import { type Actions, listenToKeys, listenToPointer } from "./input.ts";
import { legendMarkup } from "./legend.ts";
import type { BoxLocation, FocusStep, Renderer, Rendering, SceneRequest } from "./renderer.ts";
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
import { ViewportController } from "./viewport-controller.ts";
import { tag } from "./xml.ts";

const ZOOM_STEP = 1.3;

/** A task that may leave the camera to glide somewhere once its turn is over. */
type Action = (renderer: Remote<Renderer>) => Promise<Camera | undefined>;

export class GraphCanvas implements Canvas {
  readonly element = html("div", "nl-canvas nl-light");
  readonly #legend = html("div", "nl-legend");
  readonly #liveRegion = html("div", "nl-live-region");
  readonly #events: CanvasEvents;
  readonly #controller: ViewportController;
  readonly #resizing = new ResizeObserver(() => this.#resized());
  #options: ViewOptions = defaultViewOptions;
  #overlay: Overlay | null = null;
  /** The graph opened while the element had no size, so its camera was a guess. */
  #openedUnseen = false;

  constructor(events: CanvasEvents = {}) {
    this.#events = events;
    this.#controller = new ViewportController(events);
    const { element } = this;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "Graph. Arrow keys walk from node to node, and Enter selects.";
    this.#legend.hidden = true;
    this.#liveRegion.ariaLive = "polite";
    element.append(
      this.#controller.surface,
      this.#controller.minimap.element,
      this.#legend,
      this.#liveRegion,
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
    listenToPointer(this.#controller, actions);
    listenToKeys(element, this.#controller, actions);
  }

  get theme(): Theme {
    return this.element.classList.contains("nl-dark") ? "dark" : "light";
  }

  set theme(theme: Theme) {
    this.element.classList.replace(`nl-${this.theme}`, `nl-${theme}`);
  }

  get wheel(): "scroll" | "zoom" {
    return this.#controller.gestures.wheel;
  }

  set wheel(wheel: "scroll" | "zoom") {
    this.#controller.gestures.wheel = wheel;
  }

  get passive(): boolean {
    return this.#controller.gestures.passive;
  }

  set passive(passive: boolean) {
    this.#controller.gestures.passive = passive;
    this.element.classList.toggle("nl-passive", passive);
  }

  get minimap(): boolean {
    return this.#controller.minimap.enabled;
  }

  set minimap(enabled: boolean) {
    this.#controller.minimap.enabled = enabled;
    this.#controller.minimap.place(this.#controller.view);
  }

  get scene(): SceneInfo | null {
    return this.#controller.scene;
  }

  get viewport(): Viewport {
    return this.#controller.viewport;
  }

  attach(renderer: Remote<Renderer> | null): void {
    this.#controller.attach(renderer);
    this.element.classList.remove("drawn");
    this.#legend.hidden = true;
    this.#liveRegion.textContent = "";
  }

  async show(graph: number, options: ViewOptions, viewport?: Viewport): Promise<void> {
    this.#options = { ...options };
    await this.#controller.run(async (renderer) => {
      this.#openedUnseen = !this.#measure() && !viewport;
      const { screen } = this.#controller.gestures;
      this.#present(renderer, await renderer.open(this.#request(graph), screen, viewport));
    });
    await painted();
  }

  setOptions(options: ViewOptions): Promise<void> {
    this.#options = { ...options };
    return this.#act((renderer) => this.#change(renderer));
  }

  setOverlay(overlay: Overlay | null): Promise<void> {
    if (overlay === null && this.#overlay === null) return Promise.resolve();
    this.#overlay = overlay;
    return this.#act((renderer) => this.#change(renderer));
  }

  toggleGroup(group: number): Promise<void> {
    return this.#act((renderer) => this.#change(renderer, { toggle: group }));
  }

  select(target: Target | null, { reveal = true } = {}): Promise<void> {
    return this.#act(async (renderer) => {
      await renderer.mark({ selection: target });
      await this.#controller.redraw(renderer);
      return target && reveal ? this.#reveal(renderer, target) : undefined;
    });
  }

  reveal(target: Target): Promise<void> {
    return this.#act((renderer) => this.#reveal(renderer, target));
  }

  highlight(highlight: Highlight | null): Promise<void> {
    return this.#act(async (renderer) => {
      await renderer.mark({ highlight });
      await this.#controller.redraw(renderer);
      return undefined;
    });
  }

  jump(value: number): Promise<void> {
    return this.#act(async (renderer) =>
      this.#focus(renderer, await renderer.jump(value, this.#controller.destinationView)),
    );
  }

  fit(): void {
    if (this.scene) this.#goTo(fitted(this.scene, this.#controller.gestures.screen));
  }

  zoomIn(): void {
    this.#zoomTo(this.#controller.gestures.destination.scale * ZOOM_STEP);
  }

  zoomOut(): void {
    this.#zoomTo(this.#controller.gestures.destination.scale / ZOOM_STEP);
  }

  actualSize(): void {
    this.#zoomTo(1);
  }

  restore(viewport: Viewport): Promise<void> {
    return this.#act((renderer) => this.#cutTo(renderer, viewport));
  }

  destroy(): void {
    this.attach(null);
    this.#resizing.disconnect();
    this.#controller.gestures.destroy();
    this.element.remove();
  }

  #request(graph: number): SceneRequest {
    return { graph, options: this.#options, overlay: this.#overlay };
  }

  /** Returns whether the element has a size. */
  #measure(): boolean {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return false;
    this.#controller.resize({ width, height });
    return true;
  }

  #resized(): void {
    if (!this.#measure() || !this.#openedUnseen) return;
    this.#openedUnseen = false;
    this.#controller.report(this.#act((renderer) => this.#cutTo(renderer, undefined)));
  }

  async #act(action: Action): Promise<void> {
    const controller = this.#controller;
    let glide: Promise<void> | undefined;
    await controller.run(async (renderer) => {
      const camera = controller.scene ? await action(renderer) : undefined;
      if (!camera || !controller.isCurrent(renderer)) return;
      if (controller.isNear(camera)) glide = controller.gestures.glideTo(camera);
      else await controller.cutTo(renderer, camera);
    });
    await glide;
    await painted();
  }

  #present(renderer: Remote<Renderer>, rendering: Rendering): void {
    if (!this.#controller.isCurrent(renderer)) return;
    this.#controller.present(rendering);
    this.#drawLegend(rendering.scene);
    this.element.classList.add("drawn");
  }

  #drawLegend(scene: SceneInfo): void {
    const { markup, width, height } = legendMarkup(scene.legend, this.#overlay);
    this.#legend.innerHTML = markup && tag("svg", { width, height }, markup);
    this.#legend.hidden = !markup;
  }

  async #change(renderer: Remote<Renderer>, extra?: Partial<SceneRequest>): Promise<undefined> {
    const { destination, screen } = this.#controller.gestures;
    const request = { ...this.#request(this.scene?.graph ?? 0), ...extra };
    this.#present(renderer, await renderer.change(request, destination, screen));
  }

  async #cutTo(renderer: Remote<Renderer>, viewport: Viewport | undefined): Promise<undefined> {
    const camera = await renderer.cameraAt(viewport, this.#controller.gestures.screen);
    await this.#controller.cutTo(renderer, camera);
  }

  async #reveal(renderer: Remote<Renderer>, target: Target): Promise<Camera | undefined> {
    const place = await renderer.locate(target);
    this.#openedUnseen = false;
    this.#measure();
    if (place?.hidden) return this.#change(renderer, { reveal: target });
    return place ? this.#cameraFor(place) : undefined;
  }

  #cameraFor(place: BoxLocation): Camera | undefined {
    const { destination, screen } = this.#controller.gestures;
    const camera = revealing(place.rect, destination, screen);
    return camera === destination ? undefined : camera;
  }

  async #focus(renderer: Remote<Renderer>, place: BoxLocation | null): Promise<Camera | undefined> {
    if (!place) return undefined;
    await this.#controller.redraw(renderer);
    this.#liveRegion.textContent = place.text;
    return this.#cameraFor(place);
  }

  #walk(step: FocusStep): Promise<void> {
    return this.#act(async (renderer) => {
      const place = await renderer.step(step, this.#controller.destinationView);
      if (place?.target) this.#events.focus?.(place.target, place.text);
      return this.#focus(renderer, place);
    });
  }

  #choose(target: Target | null): Promise<void> {
    const drawn = this.select(target, { reveal: false });
    this.#events.select?.(target);
    return drawn;
  }

  #zoomTo(scale: number): void {
    const { destination, leastScale } = this.#controller.gestures;
    this.#goTo({ ...destination, scale: clamp(scale, leastScale, MOST_SCALE) });
  }

  #goTo(camera: Camera): void {
    const controller = this.#controller;
    if (!controller.scene) return;
    const isNear = controller.isNear(camera);
    controller.report(isNear ? controller.gestures.glideTo(camera) : this.#act(async () => camera));
  }
}
