// The parts of one viewer, and what passes between them.
import { render } from "lit/html.js";
import type { ModelInfo } from "../core/types.ts";
import { GraphCanvas } from "../picture/canvas.ts";
import type { Annotations, Canvas, Target, Theme } from "../picture/types.ts";
import { CoreClient } from "../worker/client.ts";
import type { ViewerEventDetails } from "./api.ts";
import { type ViewerAttributes, viewOptions, words } from "./attributes.ts";
import { frame } from "./chrome/frame.ts";
import { Dock, type PanelName } from "./dock.ts";
import { Explorer, type Move, type Surroundings } from "./explorer.ts";
import { toFileSource } from "./files.ts";
import { Loader, type LoaderOwner, type Sources, type Status } from "./loader.ts";
import { Notices } from "./notices.ts";
import { chooseAddition } from "./opening.ts";
import { findPlace, identify, namePlace } from "./places.ts";
import { Reflection } from "./reflection.ts";
import { styleSheet } from "./styles/sheet.ts";

export type MenuName = "file" | "view";

/** From this width, a page that is all viewer has room to open with the Model panel. */
const ROOMY_WIDTH = 1000;

export class Viewer implements Surroundings, LoaderOwner {
  readonly root: ShadowRoot;
  readonly reflection: Reflection;
  readonly core = new CoreClient();
  readonly loader = new Loader(this.core, this);
  readonly notices = new Notices(() => this.redraw());
  readonly dock = new Dock();
  readonly canvas: Canvas = new GraphCanvas({
    select: (target) => this.#clicked(target),
    enter: (graph) => this.explorer?.enter(graph),
    // A new layout may have folded or unfolded the graph, which the groups control shows.
    view: () => this.redraw(),
    error: (error) => this.loader.fail(error),
  });
  explorer: Explorer | undefined;
  annotations: Annotations | null = null;
  siteTheme: Theme = "light";
  menu: MenuName | null = null;
  /** The user clicked the viewer, and has not let go of it since. */
  engaged = false;
  /** Files are being dragged over it. */
  dropping = false;
  #redrawQueued = false;
  #announced = "null";
  #moves = 0;

  constructor(readonly host: ViewerAttributes) {
    this.root = host.attachShadow({ mode: "open" });
    this.root.adoptedStyleSheets = [styleSheet()];
    this.reflection = new Reflection(host);
  }

  get options() {
    return viewOptions(this.host);
  }

  get theme(): Theme {
    return this.host.theme === "auto" ? this.siteTheme : this.host.theme;
  }

  get ready() {
    return this.loader.status.kind === "ready";
  }

  get fullscreen() {
    return this.host.matches(":fullscreen");
  }

  /** The wheel and swipes belong to the page around the viewer. */
  get passive() {
    return !(this.engaged || this.host.standalone || this.fullscreen);
  }

  emit<Type extends keyof ViewerEventDetails>(type: Type, detail: ViewerEventDetails[Type]) {
    this.host.dispatchEvent(new CustomEvent(type, { detail }));
  }

  redraw(): void {
    if (this.#redrawQueued) return;
    this.#redrawQueued = true;
    queueMicrotask(() => this.#redrawQueued && this.redrawNow());
  }

  redrawNow(): void {
    this.#redrawQueued = false;
    const { canvas, host, root } = this;
    const hadFocus = root.activeElement;
    canvas.theme = this.theme;
    canvas.wheel = host.wheel;
    canvas.passive = this.passive;
    canvas.minimap = host.chrome !== "none";
    render(frame(this), root);
    if (this.ready) this.explorer?.light(this.dock.query);
    // Without this, using a control that then disappears would drop the keyboard out of the viewer.
    if (hadFocus && !hadFocus.isConnected) this.focus(".panel-body");
  }

  /** Focuses the first of the selectors that is there, else the graph. Only for a user's action. */
  focus(...selectors: string[]): void {
    const found = selectors.map((selector) => this.root.querySelector<HTMLElement>(selector));
    const fallback = this.ready
      ? this.canvas.element
      : this.root.querySelector<HTMLElement>(".frame");
    const target = found.find(Boolean) ?? fallback;
    target?.focus({ preventScroll: true });
    if (target instanceof HTMLInputElement) target.select();
  }

  showPanel(name: PanelName | null): void {
    this.menu = null;
    this.dock.show(name);
    this.redrawNow();
    this.focus("[data-first-focus]", ".panel-body");
  }

  togglePanel(name: PanelName): void {
    this.showPanel(this.dock.open === name ? null : name);
  }

  showMenu(menu: MenuName | null): void {
    if (!menu && this.root.activeElement?.closest(".menu")) this.focus("[aria-expanded=true]");
    this.menu = menu;
    this.redraw();
  }

  toggleFullscreen(): void {
    this.notices.attempt(() =>
      this.fullscreen ? document.exitFullscreen() : this.host.requestFullscreen(),
    );
  }

  addFiles(): void {
    void chooseAddition(this, "files");
  }

  sharedOperators() {
    return words(this.host.metadata).map(toFileSource);
  }

  async paint(model: ModelInfo, { inputs }: Sources): Promise<void> {
    const explorer = new Explorer(this, model, inputs);
    this.explorer = explorer;
    this.dock.reset(explorer);
    // The panel takes its room now and is filled later, so the graph is placed only once.
    // Where there are no nodes, it says why.
    const roomy = this.host.standalone && innerWidth >= ROOMY_WIDTH;
    if (roomy || !model.graphs[0]?.nodes) this.dock.show("model");
    this.redrawNow();
    this.canvas.attach(explorer.session.renderer);
    explorer.setHeat(null);
    await this.followAttributes();
  }

  statusChanged(status: Status): void {
    if (status.kind === "opening" && status.progress) {
      this.emit("progress", status.progress);
    } else if (status.kind !== "ready") {
      this.#forgetModel();
    }
    this.redraw();
    if (status.kind === "failed") this.emit("error", { message: status.message });
    if (status.kind === "ready" && this.explorer) this.emit("load", { model: this.explorer.model });
  }

  /** Goes to the place that the attributes name. False if the model lacks it. */
  async followAttributes(): Promise<boolean> {
    const { explorer } = this;
    if (!explorer) return false;
    const move = ++this.#moves;
    const place = await explorer.whileOpen(findPlace(explorer, this.host)).catch((error) => {
      if (explorer === this.explorer) throw error;
    });
    if (!place || explorer !== this.explorer) return false;
    const { graph, selection, problem } = place;
    // The first call must draw something, even if another has overtaken it.
    if (move !== this.#moves && this.ready) return false;
    this.notices.say(problem);
    await explorer.go(graph, selection, { fromAttributes: true });
    return !problem && explorer === this.explorer;
  }

  moved(move: Move): void {
    const { explorer } = this;
    if (!explorer) return;
    if (!explorer.selection) this.dock.hideSelection();
    else if (!move.keepPanel) this.dock.show("selection");
    this.redraw();
    this.notices.attempt(() => this.#announce(explorer, move));
  }

  /** Tells the page where the user is, by the attributes and the `select` event. */
  async #announce(explorer: Explorer, { fromAttributes }: Move) {
    const move = fromAttributes ? this.#moves : ++this.#moves;
    const { graph, selection } = explorer;
    const selected = selection && (await identify(explorer, selection));
    const place = fromAttributes ? undefined : await namePlace(explorer, graph, selected);
    if (move !== this.#moves || explorer !== this.explorer) return;
    if (place) this.reflection.writePlace(place);
    if (this.#announced === JSON.stringify(selected)) return;
    this.#announced = JSON.stringify(selected);
    this.emit("select", { selection: selected });
  }

  #clicked(target: Target | null) {
    const { explorer } = this;
    if (!explorer || target?.kind === "group") return;
    const panelWasOpen = this.dock.open;
    const selection = target && { graph: explorer.graph, kind: target.kind, id: target.id };
    // A panel that opens may cover the node, which then has to be brought back into view.
    explorer.select(selection, { drawn: Boolean(panelWasOpen) || target?.kind !== "node" });
  }

  #forgetModel() {
    this.explorer?.close();
    this.explorer = undefined;
    this.menu = null;
    this.#announced = "null";
    this.dock.reset(undefined);
    this.notices.clear();
    this.canvas.attach(null);
  }
}
