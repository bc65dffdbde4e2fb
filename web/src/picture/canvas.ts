// The live drawing of one model, with its minimap and legend.
import type { Remote } from "comlink";
import {
  type Camera,
  centerOf,
  clamp,
  fitted,
  MOST_SCALE,
  type Point,
  revealing,
  type Size,
  touches,
} from "./camera.ts";
import { html, painted } from "./dom.ts";
import { type Actions, listenToKeys, listenToPointer } from "./input.ts";
import { legendMarkup } from "./legend.ts";
import type { BoxLocation, FocusStep, Renderer, Rendering, SceneRequest } from "./renderer.ts";
import {
  defaultViewOptions,
  type Highlight,
  type Overlay,
  type SceneInfo,
  type Target,
  type Theme,
  type ViewOptions,
  type Viewport,
} from "./types.ts";
import { ViewportController, type ViewportEvents } from "./viewport-controller.ts";
import { tag } from "./xml.ts";

const ZOOM_STEP = 1.3;

/** These tell of what the user does. Methods that you call yourself fire only `view`. */
export interface CanvasEvents extends ViewportEvents {
  /** A click or Enter on a node or a value, which is already drawn as selected; null for neither. */
  select(target: Target | null): void;
  /** A click with Ctrl, Command or Shift. The drawing is unchanged. */
  extend(target: Target): void;
  /** A click on a node's subgraph row, or Shift+Enter on the node. Call show() to follow it. */
  enter(graph: number): void;
  /** Backspace, outside any open group. */
  leave(): void;
}

export interface ShowOptions {
  /** Without one, the whole graph shows if it is readable at that size, else its inputs. */
  viewport?: Viewport;
  selection?: Target | null;
  /** Brings the selection into view. */
  reveal?: boolean;
  /** Those of another canvas that showed the same graph. */
  openGroups?: SceneInfo["openGroups"];
  /** Where the keyboard is, if not at the selection. */
  cursor?: Target | null;
  /** What a screen reader calls the graph. Without it, nothing is announced. */
  title?: string;
  /** The size that the element will have, if it has none yet. */
  screen?: Size;
}

export interface CanvasSettings {
  theme: Theme;
  /** What the wheel does. Ctrl+wheel and a pinch always zoom. */
  wheel: "scroll" | "zoom";
  /** While true, the wheel and one-finger swipes scroll the page. */
  passive: boolean;
  /** It appears only while some of the graph is out of view. */
  minimap: boolean;
  options: ViewOptions;
  overlay: Overlay | null;
}

/** What shows a model. Only a graph can be zoomed. */
export type Canvas = Pick<
  GraphCanvas,
  | "element"
  | "scene"
  | "viewport"
  | "configure"
  | "show"
  | "refresh"
  | "select"
  | "highlight"
  | "fit"
> &
  Partial<GraphCanvas>;

/**
 * Append `element` to a shadow root, give it a size, and adopt `canvasStyles` from styles.ts.
 * Calls take effect in order, and resolve once their result is painted (at once in a hidden tab).
 */
export class GraphCanvas {
  /** Focusable. Boxes in view have data-node, data-value or data-group, and the class `selected`. */
  readonly element = html("div", "nl-canvas nl-light");
  readonly #legend = html("div", "nl-legend");
  readonly #liveRegion = html("div", "nl-live-region");
  readonly #renderer: Remote<Renderer>;
  readonly #events: CanvasEvents;
  readonly #controller: ViewportController;
  #options = defaultViewOptions;
  #overlay: Overlay | null = null;
  #hasGraph = false;
  #cursor: Target | null = null;
  /** How the graph was shown while the element had no size, so that its camera is a guess. */
  #shownUnseen: ShowOptions | undefined;

  /** It stops when the signal aborts, as the renderer's calls must too. */
  constructor(renderer: Remote<Renderer>, events: CanvasEvents, signal: AbortSignal) {
    this.#renderer = renderer;
    this.#events = events;
    const controller = new ViewportController(renderer, {
      error: (error) => events.error(error),
      view: () => {
        this.#uncoverSelection();
        events.view();
      },
    });
    this.#controller = controller;
    const { element } = this;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaLabel = "Graph. Arrow keys walk from node to node, and Enter selects.";
    this.#legend.hidden = true;
    this.#liveRegion.ariaLive = "polite";
    element.append(controller.surface, controller.minimap.element, this.#legend, this.#liveRegion);

    const resizes = new ResizeObserver(() => this.#resized());
    resizes.observe(element);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      controller.destroy();
    });

    const actions: Actions = {
      isHorizontal: () => this.#options.direction === "horizontal",
      choose: (target) => this.#choose(target),
      extend: (target) => events.extend(target),
      toggleGroup: (group) => this.#toggleGroup(group),
      enter: (graph, fromNode) => {
        this.#cursor = { kind: "node", id: fromNode };
        events.enter(graph);
      },
      leave: () => events.leave(),
      jump: (value) => this.jump(value),
      walk: (step) => this.#walk(step),
    };
    listenToPointer(controller, actions);
    listenToKeys(element, controller, actions);
  }

  /** null until something is shown. */
  get scene(): SceneInfo | null {
    return this.#controller.scene;
  }

  get viewport(): Viewport {
    return this.#controller.viewport;
  }

  get camera(): Camera {
    return this.#controller.gestures.camera;
  }

  get motion(): EventTarget {
    return this.#controller.motion;
  }

  /** How far the camera is from the target's box, or from the folded group that hides it. */
  offsetFrom(target: Target): Promise<(Point & { isInView: boolean }) | null> {
    return this.#controller.run(async () => {
      const place = this.scene && (await this.#renderer.locate(target));
      if (!place) return null;
      const { x, y } = this.camera;
      const isInView = touches(this.#controller.view, place.rect);
      return { x: x - centerOf(place.rect).x, y: y - place.rect.y, isInView };
    });
  }

  /** At once, to follow another picture. */
  moveTo(camera: Camera): void {
    if (this.scene) this.#controller.gestures.moveTo(camera);
  }

  travelTo(camera: Camera): Promise<void> {
    return this.#act(async () => camera);
  }

  /** Where the keyboard last was. */
  get cursor(): Target | null {
    return this.#cursor;
  }

  /** Costs nothing where nothing has changed. New options keep the selection in place. */
  configure({ theme, wheel, passive, minimap, options, overlay }: CanvasSettings): void {
    const controller = this.#controller;
    this.element.classList.toggle("nl-dark", theme === "dark");
    this.element.classList.toggle("nl-light", theme === "light");
    this.element.classList.toggle("nl-passive", passive);
    Object.assign(controller.gestures, { wheel, passive });
    controller.minimap.enabled = minimap;
    controller.minimap.place(controller.view);

    const hasNewOptions = JSON.stringify(options) !== JSON.stringify(this.#options);
    if (!hasNewOptions && overlay === this.#overlay) return;
    this.#options = options;
    this.#overlay = overlay;
    if (this.#hasGraph) controller.report(this.refresh());
  }

  /** Shows a graph with nothing highlighted. Each graph remembers its open groups. */
  show(graph: number, how: ShowOptions): Promise<void> {
    this.#hasGraph = true;
    return this.#controller.run(async () => {
      const hasSize = this.#resize(how.screen);
      this.#shownUnseen = hasSize || how.viewport ? undefined : how;
      await this.#open(graph, how);
    });
  }

  /** Asks the core for the scene again, as is needed after its shapes or columns have changed. */
  refresh(): Promise<void> {
    return this.#act(() => this.#change());
  }

  /** A selected value lights all its edges. To reveal it opens the groups that hide it. */
  select(target: Target | null, { reveal = true } = {}): Promise<void> {
    return this.#act(async () => {
      await this.#renderer.mark({ selection: target });
      if (this.#shownUnseen) this.#shownUnseen = { selection: target, reveal };
      this.#cursor = target ?? this.#cursor;
      await this.#controller.redraw();
      return target && reveal ? this.#reveal(target) : undefined;
    });
  }

  /** Brings the target into view, and puts the keyboard there without selecting it. */
  goTo(target: Target): Promise<void> {
    return this.#act(async () => {
      await this.#reveal(target);
      return this.#focus(await this.#renderer.focus(target));
    });
  }

  foldAll(): Promise<void> {
    return this.#act(async () => {
      await this.#change({ foldAll: true });
      this.#announce("All groups are folded.");
      return undefined;
    });
  }

  highlight(highlight: Highlight | null): Promise<void> {
    return this.#act(async () => {
      await this.#renderer.mark({ highlight });
      await this.#controller.redraw();
      return undefined;
    });
  }

  /** Goes to the far end of a value's edges, as a double click on an edge does. */
  jump(value: number): Promise<void> {
    return this.#act(async () =>
      this.#focus(await this.#renderer.jump(value, this.#controller.destinationView)),
    );
  }

  fit(): Promise<void> {
    return this.#act(async () => {
      this.#resize();
      return this.scene ? fitted(this.scene, this.#controller.gestures.screen) : undefined;
    });
  }

  zoomIn(): void {
    this.#zoomTo((scale) => scale * ZOOM_STEP);
  }

  zoomOut(): void {
    this.#zoomTo((scale) => scale / ZOOM_STEP);
  }

  actualSize(): void {
    this.#zoomTo(() => 1);
  }

  #request(graph = this.scene?.graph ?? 0): SceneRequest {
    return { graph, options: this.#options, overlay: this.#overlay };
  }

  /** Returns whether there is a size. */
  #resize(size: Size = { width: this.element.clientWidth, height: this.element.clientHeight }) {
    const hasSize = size.width > 0 && size.height > 0;
    if (hasSize) this.#controller.resize(size);
    return hasSize;
  }

  #resized(): void {
    const how = this.#shownUnseen;
    if (!this.#resize() || !how || !this.scene) return;
    this.#controller.report(this.show(this.scene.graph, { ...how, screen: undefined }));
  }

  /** Nothing is drawn until the selection is in view, so that no other view flashes by first. */
  async #open(
    graph: number,
    { viewport, selection, reveal, openGroups, cursor, title }: ShowOptions,
  ): Promise<void> {
    const renderer = this.#renderer;
    const request = { ...this.#request(graph), openGroups };
    const { screen } = this.#controller.gestures;
    // The first picture is only what fits the screen. Its surroundings follow once it is painted.
    let rendering = await renderer.open(request, screen, viewport, this.scene ? undefined : 0);
    this.#cursor = cursor ?? selection ?? null;
    let focused: BoxLocation | null = null;
    if (this.#cursor) {
      await renderer.mark({ selection });
      const place = selection && reveal ? await renderer.locate(selection) : null;
      const camera = place ? revealing(place.rect, rendering.camera, screen) : rendering.camera;
      rendering = { ...rendering, camera };
      if (selection && place?.hidden) {
        rendering = await renderer.change({ ...request, reveal: selection }, camera, screen);
      }
      focused = await renderer.focus(this.#cursor);
      rendering.tile = await renderer.tile(rendering.camera, screen);
    }
    this.#present(rendering);
    if (title) this.#announce(title, focused?.text);
  }

  /** The action may name a camera to go to. A glide there doesn't hold up the next action. */
  async #act(action: () => Promise<Camera | undefined>): Promise<void> {
    const controller = this.#controller;
    let glide: Promise<void> | undefined;
    await controller.run(async () => {
      const camera = controller.scene ? await action() : undefined;
      if (!camera) return;
      if (controller.isNear(camera)) glide = controller.gestures.glideTo(camera);
      else await controller.cutTo(camera);
    });
    await glide;
    await painted();
  }

  #present(rendering: Rendering): void {
    this.#controller.present(rendering);
    const { markup, width, height } = legendMarkup(rendering.scene);
    this.#legend.innerHTML = markup && tag("svg", { width, height }, markup);
    this.#legend.hidden = !markup;
  }

  async #change(extra?: Partial<SceneRequest>): Promise<undefined> {
    const { destination, screen } = this.#controller.gestures;
    const request = { ...this.#request(), ...extra };
    this.#present(await this.#renderer.change(request, destination, screen));
  }

  async #reveal(target: Target): Promise<Camera | undefined> {
    let place = await this.#renderer.locate(target);
    this.#resize();
    if (place?.hidden) {
      await this.#change({ reveal: target });
      place = await this.#renderer.locate(target);
    }
    this.#announce(place?.text);
    return place ? this.#cameraFor(place) : undefined;
  }

  #cameraFor(place: BoxLocation): Camera | undefined {
    const { destination, screen } = this.#controller.gestures;
    const camera = revealing(place.rect, destination, screen);
    return camera === destination ? undefined : camera;
  }

  async #focus(place: BoxLocation | null): Promise<Camera | undefined> {
    if (!place) return undefined;
    await this.#controller.redraw();
    this.#cursor = place.target;
    this.#announce(place.text);
    return this.#cameraFor(place);
  }

  #announce(...sentences: (string | undefined)[]): void {
    this.#liveRegion.textContent = sentences.filter(Boolean).join(" ");
  }

  #toggleGroup(id: number): Promise<void> {
    return this.#act(async () => {
      await this.#change({ toggle: id });
      this.#cursor = { kind: "group", id };
      const place = await this.#renderer.locate(this.#cursor);
      this.#announce(place?.foldedGroup === id ? "Folded." : "Opened.", place?.text);
      return undefined;
    });
  }

  /** The legend and the minimap step aside while they would cover the selection. */
  #uncoverSelection(): void {
    const selected = this.element.querySelector(".nl-box.selected")?.getBoundingClientRect();
    for (const part of [this.#legend, this.#controller.minimap.element]) {
      const covers = selected !== undefined && touches(part.getBoundingClientRect(), selected);
      part.classList.toggle("nl-aside", covers && !part.matches(":active"));
    }
  }

  #walk(step: FocusStep): Promise<void> {
    return this.#act(async () =>
      this.#focus(await this.#renderer.step(step, this.#controller.destinationView)),
    );
  }

  #choose(target: Target | null): Promise<void> {
    const drawn = this.select(target, { reveal: false });
    if (target) this.#announce("Selected. Control and Enter go to its details.");
    this.#events.select(target);
    return drawn;
  }

  #zoomTo(nextScale: (scale: number) => number): void {
    const zoom = async () => {
      const { destination, leastScale } = this.#controller.gestures;
      return { ...destination, scale: clamp(nextScale(destination.scale), leastScale, MOST_SCALE) };
    };
    this.#controller.report(this.#act(zoom));
  }
}
