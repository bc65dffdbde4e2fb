// The parts of one viewer. Whenever the state changes, it brings the screen, the attributes and
// the page's listeners up to date.
import { render } from "lit/html.js";
import type { Size } from "../picture/camera.ts";
import {
  type Canvas,
  type CanvasEvents,
  type CanvasSettings,
  GraphCanvas,
} from "../picture/canvas.ts";
import { html } from "../picture/dom.ts";
import type { Target, Theme } from "../picture/types.ts";
import type { ViewerEventDetails } from "./api.ts";
import {
  type AttributeTexts,
  settingsOf,
  type ViewerAttributes,
  viewOptions,
} from "./attributes.ts";
import { spellOutBidiControls } from "./bidi.ts";
import { Dock, type PanelLoaders } from "./dock.ts";
import { Explorer, type Surroundings } from "./explorer.ts";
import { sortFiles } from "./file-kinds.ts";
import { pickFiles } from "./files.ts";
import { firstState, laterPanel } from "./first-view.ts";
import { type FirstView, Loader, type LoaderOwner, type ReadModel } from "./loader.ts";
import { Notices } from "./notices.ts";
import { addFiles, type Opener, openEntry, openFiles, reopen, swapCompared } from "./opening.ts";
import { Reflection, viewAttributes } from "./reflection.ts";
import type { Role, Source } from "./sources.ts";
import {
  currentTarget,
  hasTwoPictures,
  type OpeningRequest,
  openPanel,
  type PanelName,
  pendingOpening,
  type State,
  Store,
} from "./state.ts";
import { addStyles, adoptStyles } from "./styles/sheet.ts";
import type { PageThemes } from "./theme.ts";

export type MenuName = "file" | "view";

/** What is built on a viewer, and so can't be imported by it. */
export interface Chrome {
  frame(viewer: Viewer): unknown;
  panels: PanelLoaders;
}

/** From this width, a page that is all viewer has room to open with the Model panel. */
const ROOMY_WIDTH = 1000;

export class Viewer implements Surroundings, LoaderOwner, Opener {
  readonly host: ViewerAttributes;
  readonly root: ShadowRoot;
  readonly reflection: Reflection;
  readonly store = new Store((before) => this.#stateChanged(before));
  readonly loader = new Loader(this);
  readonly notices = new Notices(() => this.redraw());
  /** Both are there while a model is on screen. */
  explorer: Explorer | undefined;
  dock: Dock | undefined;
  pageThemes: PageThemes = { site: "light" };
  menu: MenuName | null = null;
  /** The user clicked the viewer, and has not let go of it since. */
  engaged = false;
  /** Files are being dragged over it. */
  dropping = false;
  readonly #chrome: Chrome;
  #isRedrawQueued = false;
  /** The user chose a panel, which takes the focus once its code is there. */
  #isPanelFocusDue = false;

  constructor(host: ViewerAttributes, chrome: Chrome) {
    this.host = host;
    this.root = host.attachShadow({ mode: "open" });
    this.reflection = new Reflection(host);
    this.#chrome = chrome;
  }

  get state(): State {
    return this.store.state;
  }

  get options() {
    return viewOptions(this.host);
  }

  get theme(): Theme {
    const { site, custom } = this.pageThemes;
    return custom ?? (this.host.theme === "auto" ? site : this.host.theme);
  }

  /** The name of the panel on show. */
  get panel(): PanelName | null {
    return this.host.chrome === "none" ? null : openPanel(this.state);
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

  set(attributes: AttributeTexts): void {
    this.reflection.write(attributes);
  }

  redraw(): void {
    if (this.#isRedrawQueued) return;
    this.#isRedrawQueued = true;
    queueMicrotask(() => this.#isRedrawQueued && this.redrawNow());
  }

  redrawNow(): void {
    this.#isRedrawQueued = false;
    const { explorer, dock, state } = this;
    const hadFocus = this.root.activeElement;
    adoptStyles(this.root);
    render(this.#chrome.frame(this), this.root);
    spellOutBidiControls(this.root);
    // The settings may be those of the next model, which in a moment takes this one's place.
    const isLeaving = pendingOpening(state) && !state.opening?.isSlow;
    if (!isLeaving) explorer?.canvas.configure(this.canvasSettings);
    explorer?.light((state.panel && dock?.panel(state.panel)?.query) || "");

    if (this.#isPanelFocusDue && (!this.panel || dock?.panel(this.panel))) {
      this.#isPanelFocusDue = false;
      this.focus("[data-first-focus]", ".panel-body");
    } else if (hadFocus && !hadFocus.isConnected) {
      // Otherwise using a control that then disappears would drop the keyboard out of the viewer.
      this.focus(hadFocus.matches(".nl-canvas") ? ".nl-canvas" : ".panel-body");
    }
  }

  /** Focuses the first of the selectors that is there, else the graph. Only for a user's action. */
  focus(...selectors: string[]): void {
    const target = [...selectors, ".nl-canvas", ".frame"]
      .map((selector) => this.root.querySelector<HTMLElement>(selector))
      .find(Boolean);
    target?.focus({ preventScroll: true });
    if (target?.matches("input")) (target as HTMLInputElement).select();
  }

  showPanel(name: PanelName | null): void {
    const isSelectionOnTop = name === "selection";
    this.menu = null;
    this.store.update({ panel: isSelectionOnTop ? this.state.panel : name, isSelectionOnTop });
    this.#isPanelFocusDue = true;
    this.redrawNow();
  }

  togglePanel(name: PanelName): void {
    this.showPanel(this.panel === name ? null : name);
  }

  showMenu(menu: MenuName | null): void {
    if (!menu && this.root.activeElement?.closest(".menu")) this.focus("[aria-expanded=true]");
    this.menu = menu;
    this.redraw();
  }

  toggleSimplified(): void {
    this.set({ simplify: this.explorer?.canvas.scene?.simplified ? "off" : "on" });
  }

  toggleFullscreen(): void {
    const { host } = this;
    this.notices.attempt(() =>
      this.fullscreen ? host.ownerDocument.exitFullscreen() : host.requestFullscreen(),
    );
  }

  /** Opens what the user dropped or chose. The frame tells them of a failure. */
  async openChosen(files: Source[]): Promise<void> {
    if (files.length === 0) return;
    const { models, others } = await sortFiles(files);
    // With no model to add them to, the core says what the files are.
    if (models.length === 0 && !this.state.model) openFiles(this, files);
    else openFiles(this, models, others);
  }

  chooseModel(kind: "files" | "folder"): void {
    this.loader.standBy();
    this.notices.attempt(async () => this.openChosen(await pickFiles(this.root, kind)));
  }

  addFiles(role: Role): void {
    this.notices.attempt(async () => addFiles(this, role, await pickFiles(this.root, "files")));
  }

  openEntry(entry: string): void {
    openEntry(this, entry);
  }

  swapCompared(): void {
    swapCompared(this);
  }

  removeFiles(role: Role): void {
    reopen(this, { ...currentTarget(this.state)?.sources, [role]: [] });
  }

  async prepare(read: ReadModel, { attributes }: OpeningRequest): Promise<FirstView> {
    const before = attributes ? null : this.state;
    const settings = settingsOf(this.host, attributes ?? viewAttributes(this.state));
    const isRoomy = this.host.standalone && innerWidth >= ROOMY_WIDTH;
    const first = await firstState(read, settings, isRoomy);
    const state = before ? { ...first.state, ...laterPanel(read, before) } : first.state;

    const options = viewOptions(settings);
    const openGroups = before?.model?.canvas.scene?.openGroups;
    if (read.info.tensors === null) {
      // The worker lays the graph out while the canvas is made. show() reports a failure.
      const request = { graph: state.graph, options, overlay: null, openGroups };
      read.core.session.renderer.layOut(request).catch(() => {});
    }
    const canvas = await this.#makeCanvas(read);
    const overlay = state.heat ?? this.state.annotations;
    canvas.configure({ ...this.canvasSettings, options, overlay });
    await canvas.show(state.graph, {
      selection: state.selection,
      reveal: !before,
      openGroups,
      viewport: before?.model?.canvas.viewport,
      screen: this.#measureCanvasArea(
        settings.chrome === "none" ? null : openPanel(state),
        hasTwoPictures(read),
      ),
    });
    return { model: { ...read, canvas }, state, problem: first.problem };
  }

  present({ model, state, problem }: FirstView, { attributes }: OpeningRequest): void {
    // To the page, the selection in the last model ends even if the new one's looks the same.
    if (attributes) this.store.update({ selected: null });
    if (model.lifetime.signal.aborted) return;
    const { opening } = this.state;
    this.reflection.write(attributes ?? {});
    this.store.update({
      ...state,
      model,
      opening: opening?.lifetime === model.lifetime ? null : opening,
    });
    this.notices.say(problem);
    this.redrawNow();
    // This makes the browser lay the page out now, in the time that it would wait for the next frame.
    this.host.getBoundingClientRect();
  }

  #stateChanged(before: State): void {
    const { model, selected } = this.state;
    if (model !== before.model) {
      this.explorer = model ? new Explorer(this, model) : undefined;
      this.dock = this.explorer && new Dock(this.explorer, this.#chrome.panels);
      this.menu = null;
      this.notices.clear();
    }
    this.reflection.reflect(this.state);
    this.redraw();
    if (JSON.stringify(selected) !== JSON.stringify(before.selected)) {
      this.emit("select", { selection: selected });
    }
    if (before.model && !model) this.emit("close", null);
  }

  async #makeCanvas({ info, core }: ReadModel): Promise<Canvas> {
    const { session, signal } = core;
    if (info.tensors === null)
      return new GraphCanvas(session.renderer, this.#canvasEvents(), signal);
    const { WeightsCanvas, weightsStyles } = await import("../weights/weights-canvas.ts");
    addStyles(weightsStyles);
    adoptStyles(this.root);
    return new WeightsCanvas(session.document, this.#canvasEvents(), signal);
  }

  get canvasSettings(): CanvasSettings {
    const { host, theme, passive, options, state } = this;
    const overlay = state.heat ?? state.annotations;
    return { theme, wheel: host.wheel, passive, minimap: host.chrome !== "none", options, overlay };
  }

  #canvasEvents(): CanvasEvents {
    return {
      select: (target) => this.#clicked(target),
      extend: (target) => this.toggleInPart(target),
      enter: (graph) => this.explorer?.enter(graph),
      leave: () => this.explorer?.leave(),
      // A new layout may have folded or unfolded the graph, which the groups control shows.
      view: () => this.redraw(),
      error: (error) => this.notices.report(error),
    };
  }

  /** The room that a graph will have beside the panel, so that it is placed only once. */
  #measureCanvasArea(panel: PanelName | null, isOneOfTwo: boolean): Size {
    const area = html("div", "canvas-area");
    const areas = html("div", "canvas-areas", area);
    areas.toggleAttribute("data-two", isOneOfTwo);
    const probe = html("div", "body probe", areas);
    if (panel) probe.appendChild(html("div", "panel")).dataset.panel = panel;
    this.root.querySelector(".body")?.append(probe);
    const size = { width: area.clientWidth, height: area.clientHeight };
    probe.remove();
    return size;
  }

  toggleInPart(target: Target | null): void {
    const { explorer } = this;
    if (!explorer || !target || target.kind === "group") return;
    const toggled = { graph: explorer.graph, kind: target.kind, id: target.id };
    explorer.attempt(async () => (await import("./part.ts")).toggleInPart(explorer, toggled));
  }

  #clicked(target: Target | null) {
    const { explorer } = this;
    if (!explorer || target?.kind === "group") return;
    const selection = target && { graph: explorer.graph, kind: target.kind, id: target.id };
    // A panel that opens may cover the node, which then has to be brought back into view.
    const drawn = this.panel !== null || target?.kind !== "node";
    // In a comparison, a node or a tensor of a file of weights shows with its match.
    const keepPanel =
      explorer.compared !== null && (target?.kind === "node" || explorer.model.tensors !== null);
    if (keepPanel) explorer.update({ panel: "compare" });
    explorer.select(selection, { drawn, keepPanel });
  }
}
