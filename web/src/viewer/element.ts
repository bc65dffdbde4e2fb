// <netloupe-viewer>: the public interface and the element's life cycle.
import type { CutReport, MemoryReport, ModelInfo, TargetReport } from "../core/types.ts";
import type { Annotations } from "../picture/types.ts";
import { isAbort } from "../tasks/abort.ts";
import type {
  ExportFormat,
  ModelSource,
  OpenOptions,
  PartNames,
  Place,
  ViewerEventMap,
} from "./api.ts";
import { type AttributeName, ViewerAttributes } from "./attributes.ts";
import { frame } from "./chrome/frame.ts";
import type { Explorer } from "./explorer.ts";
import { listen } from "./input.ts";
import { attributesOf, queryOf } from "./link.ts";
import { openFiles } from "./opening.ts";
import { closeModel, followPageChanges } from "./page-changes.ts";
import { PANELS } from "./panels/index.ts";
import { findPlace } from "./places.ts";
import { toSource } from "./sources.ts";
import { pendingOpening } from "./state.ts";
import { followPageThemes } from "./theme.ts";
import { Viewer } from "./viewer.ts";

/** A lazy viewer starts to load at this distance from the viewport. */
const NEAR_MARGIN = "400px";

type Listen<Options> = {
  <Type extends keyof ViewerEventMap>(
    type: Type,
    listener: (event: ViewerEventMap[Type]) => void,
    options?: boolean | Options,
  ): void;
  (type: string, listener: EventListenerOrEventListenerObject, options?: boolean | Options): void;
};

/** Its methods take effect in order, each after all that the page asked for before it. */
export class NetloupeViewer extends ViewerAttributes {
  declare addEventListener: Listen<AddEventListenerOptions> & HTMLElement["addEventListener"];
  declare removeEventListener: Listen<EventListenerOptions> & HTMLElement["removeEventListener"];

  readonly #viewer = new Viewer(this, { frame, panels: PANELS });
  #connection: AbortController | undefined;

  /** What the core says about the model on screen, or null. */
  get model(): ModelInfo | null {
    return this.#viewer.state.model?.info ?? null;
  }

  /** The page's own colours and notes for nodes. */
  get annotations(): Annotations | null {
    return this.#viewer.state.annotations;
  }

  set annotations(annotations: Annotations | null) {
    // A plain copy, because a framework's reactive proxy can't be sent to the worker.
    const copy = JSON.parse(JSON.stringify(annotations ?? null));
    this.#viewer.store.update({ annotations: copy, heat: null });
  }

  /** The model and the place in it, as the query of a link: "url=yolo.onnx&node=conv1". */
  get query(): string {
    return queryOf(this).toString();
  }

  set query(query: string) {
    this.#viewer.reflection.writeLink(attributesOf(new URLSearchParams(query)));
    queueMicrotask(() => followPageChanges(this.#viewer));
  }

  /** Opens a model with its companions, and resolves once it is painted. */
  open(
    source: ModelSource | ModelSource[] | FileList,
    { metadata = [], compare, profile, target }: OpenOptions = {},
  ): Promise<ModelInfo> {
    try {
      const isList = Array.isArray(source) || (typeof source === "object" && "item" in source);
      const files = (isList ? [...source] : [source]).map(toSource);
      if (files.length === 0) throw new TypeError("open() needs at least one file.");
      followPageChanges(this.#viewer);
      return openFiles(this.#viewer, files, {
        operators: metadata.map(toSource),
        ...(compare && { compare: [compare].flat().map(toSource) }),
        ...(profile && { profile: [toSource(profile)] }),
        ...(target && { target: [toSource(target)] }),
      });
    } catch (error) {
      return Promise.reject(error);
    } finally {
      if (this.isConnected) this.#viewer.loader.activate();
    }
  }

  /** Closes the model, however it was opened, and frees its memory. */
  close(): void {
    followPageChanges(this.#viewer);
    closeModel(this.#viewer);
  }

  /**
   * Selects a node of the graph on show by name, or goes to a place; null clears the selection.
   * Resolves to whether the model has it. With no model, the next one will open there.
   */
  async select(target: string | Place | null): Promise<boolean> {
    const placeIn = (graph: string): Place =>
      typeof target === "object" && target ? target : { graph, node: target };
    if (!this.#hasModel()) {
      const { graph, node, value } = placeIn(this.graph);
      this.#viewer.set({ graph: graph ?? "", node: node ?? "", value: value ?? "" });
      return false;
    }
    const selecting = this.#inOrder(async (explorer) => {
      const found = await findPlace(explorer, placeIn(`#${explorer.graph}`));
      if (!found.problem) await explorer.go(found.graph, found.selection);
      return !found.problem;
    });
    return selecting.catch((error) => (isAbort(error) ? false : Promise.reject(error)));
  }

  /** Selects several nodes of the graph on show, and resolves to their totals, inputs and outputs. */
  selectPart(names: PartNames): Promise<CutReport> {
    return this.#ask(async (explorer) => (await import("./part.ts")).selectPart(explorer, names));
  }

  /** The peak activation memory of the graph on show, and the tensors that are alive then. */
  memory(): Promise<MemoryReport> {
    return this.#ask(({ session, graph }) => session.document.memory({ graph }));
  }

  /** How the model fares on the target, or null without one. */
  support(): Promise<TargetReport | null> {
    return this.#ask(({ session }) => session.document.target());
  }

  /** Zooms to show the whole graph. */
  async fit(): Promise<void> {
    if (!this.#hasModel()) return;
    const fitting = this.#inOrder((explorer) => explorer.canvas.fit());
    await fitting.catch((error) => this.#viewer.notices.report(error));
  }

  /** The graph on show as a picture, the model as JSON, or its layer table as CSV. */
  async export(format: ExportFormat = "svg"): Promise<Blob> {
    if (!this.#hasModel()) throw new Error("No model is open.");
    // The settings are those of this moment, whatever the page sets while the call waits.
    const { theme, options } = this.#viewer;
    return this.#inOrder(async (explorer) => {
      const { exportBlob } = await import("./exports.ts");
      return exportBlob(explorer, format, { picture: { theme, options } });
    });
  }

  connectedCallback(): void {
    if (!this.#connection) this.#adoptEarlyProperties();
    this.#connection?.abort();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const viewer = this.#viewer;
    listen(viewer, signal);
    followPageThemes(this, signal, (themes) => {
      viewer.pageThemes = themes;
      viewer.redraw();
    });
    followPageChanges(viewer);
    viewer.redrawNow();
    if (this.loading === "eager") this.#wake();
    else this.#wakeWhenNear(signal);
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    // An element that is only being moved is back by then, and keeps its model.
    queueMicrotask(() => this.isConnected || this.#viewer.loader.deactivate());
  }

  attributeChangedCallback(name: string): void {
    const viewer = this.#viewer;
    viewer.reflection.noteChange(name as AttributeName);
    queueMicrotask(() => {
      followPageChanges(viewer);
      if (name === "loading" && this.loading === "eager" && this.isConnected) this.#wake();
      viewer.redraw();
    });
  }

  /** Whether a model is on screen or on its way, once the page's changes are followed. */
  #hasModel(): boolean {
    followPageChanges(this.#viewer);
    const { state } = this.#viewer;
    return Boolean(state.model ?? pendingOpening(state));
  }

  async #ask<Result>(question: (explorer: Explorer) => Promise<Result>): Promise<Result> {
    if (!this.#hasModel()) throw new Error("No model is open.");
    return this.#inOrder(question);
  }

  #inOrder<Result>(task: (explorer: Explorer) => Promise<Result>): Promise<Result> {
    const viewer = this.#viewer;
    if (this.isConnected) viewer.loader.activate();
    return viewer.loader.inOrder(() => {
      viewer.redrawNow();
      return task(viewer.explorer as Explorer);
    });
  }

  /** A script may set properties before the element is defined, and those would hide ours. */
  #adoptEarlyProperties() {
    for (const name of [...ViewerAttributes.observedAttributes, "annotations", "query"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      // MkDocs Material runs `element.src = element.src`, which must not wipe the attribute.
      if (value !== undefined) Reflect.set(this, name, value);
    }
  }

  #wake() {
    const { loader, state } = this.#viewer;
    if (this.loading === "eager" && !state.model) loader.standBy();
    loader.activate();
  }

  #wakeWhenNear(signal: AbortSignal) {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
      { rootMargin: NEAR_MARGIN },
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }
}
