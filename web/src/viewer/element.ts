// <netloupe-viewer>: the public interface and the element's life cycle.
import type { ModelInfo } from "../core/types.ts";
import type { Annotations } from "../picture/types.ts";
import type { ExportFormat, ModelSource, OpenOptions, Place, ViewerEventMap } from "./api.ts";
import { ViewerAttributes, words } from "./attributes.ts";
import { exportBlob } from "./exports.ts";
import { toFileSource } from "./files.ts";
import { listen } from "./input.ts";
import { openFiles } from "./opening.ts";
import { PLACE_ATTRIBUTES } from "./reflection.ts";
import { followSiteScheme } from "./theme.ts";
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

export class NetloupeViewer extends ViewerAttributes {
  declare addEventListener: Listen<AddEventListenerOptions> & HTMLElement["addEventListener"];
  declare removeEventListener: Listen<EventListenerOptions> & HTMLElement["removeEventListener"];

  readonly #viewer = new Viewer(this);
  /** Attributes that the page changed in this task. They take effect together. */
  readonly #changed = new Set<string>();
  #connection: AbortController | undefined;

  /** What the core says about the open model, or null. */
  get model(): ModelInfo | null {
    return this.#viewer.explorer?.model ?? null;
  }

  /** The page's own colours and notes for nodes. */
  get annotations(): Annotations | null {
    return this.#viewer.annotations;
  }

  set annotations(annotations: Annotations | null) {
    // A plain copy, because a framework's reactive proxy can't be sent to the worker.
    this.#viewer.annotations = JSON.parse(JSON.stringify(annotations ?? null));
    this.#viewer.explorer?.setHeat(null);
  }

  /** Opens a model with its companions, and resolves once it is painted. */
  open(
    source: ModelSource | ModelSource[] | FileList,
    { metadata = [] }: OpenOptions = {},
  ): Promise<ModelInfo> {
    const sources = Array.isArray(source) || source instanceof FileList ? [...source] : [source];
    this.#applyChanges();
    const opened = openFiles(this.#viewer, sources.map(toFileSource), metadata.map(toFileSource));
    if (this.isConnected) this.#viewer.loader.activate();
    return opened;
  }

  /**
   * Selects a node of the graph on show by name, or goes to a place; null clears the selection.
   * Resolves to whether the open model has it. A model that is yet to open will open there.
   */
  select(target: string | Place | null): Promise<boolean> {
    this.#applyChanges();
    const place =
      typeof target === "object" && target ? target : { graph: this.graph, node: target };
    this.#viewer.reflection.writePlace(place);
    return this.#viewer.followAttributes();
  }

  /** Zooms to show the whole graph. */
  fit(): void {
    this.#viewer.canvas.fit();
  }

  /** The graph on show as a picture, the model as JSON, or its layer table as CSV. */
  async export(format: ExportFormat = "svg"): Promise<Blob> {
    const { explorer } = this.#viewer;
    if (!explorer) throw new Error("No model is open.");
    return exportBlob(explorer, format);
  }

  connectedCallback(): void {
    if (!this.#connection) this.#adoptEarlyProperties();
    this.#connection?.abort();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const viewer = this.#viewer;
    listen(viewer, signal);
    followSiteScheme(this, signal, (scheme) => {
      viewer.siteTheme = scheme;
      viewer.redraw();
    });
    viewer.redrawNow();
    this.#applyChanges();
    if (this.loading === "eager") this.#wake();
    else this.#wakeWhenNear(signal);
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    // An element that is only being moved is back by then, and keeps its model.
    queueMicrotask(() => this.isConnected || this.#viewer.loader.deactivate());
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    const retry = name === "src" && this.#viewer.loader.status.kind === "failed";
    if (!this.#viewer.reflection.noteChange(name) || (before === after && !retry)) return;
    this.#changed.add(name);
    queueMicrotask(() => this.#applyChanges());
  }

  /** A script may set properties before the element is defined, and those would hide ours. */
  #adoptEarlyProperties() {
    for (const name of [...ViewerAttributes.observedAttributes, "annotations"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      // MkDocs Material runs `element.src = element.src`, which must not wipe the attribute.
      if (value !== undefined) Reflect.set(this, name, value);
    }
  }

  #wake() {
    // If the core can't start, opening a model says why.
    if (this.loading === "eager") this.#viewer.core.start().catch(() => {});
    this.#viewer.loader.activate();
  }

  #wakeWhenNear(signal: AbortSignal) {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
      { rootMargin: NEAR_MARGIN },
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #applyChanges() {
    const changed = [...this.#changed];
    this.#changed.clear();
    const anyOf = (...names: string[]) => names.some((name) => changed.includes(name));
    const viewer = this.#viewer;
    const { notices, reflection, loader, canvas } = viewer;

    // The user's selection belongs to the model and the graph that it was made in.
    if (anyOf("src")) reflection.forget(["companions", ...PLACE_ATTRIBUTES]);
    else if (anyOf(...PLACE_ATTRIBUTES)) reflection.forget(["node", "value"]);

    if (anyOf("src") || (anyOf("companions") && this.src)) this.#openAttributes();
    else if (anyOf("metadata")) loader.reopen();
    if (viewer.explorer && anyOf("show", "direction", "groups")) {
      notices.attempt(() => canvas.setOptions(viewer.options));
    }
    if (anyOf(...PLACE_ATTRIBUTES)) notices.attempt(() => viewer.followAttributes());
    if (anyOf("loading") && this.loading === "eager" && this.isConnected) this.#wake();
    viewer.redraw();
  }

  #openAttributes() {
    const { loader } = this.#viewer;
    const urls = [this.src, ...words(this.companions)];
    const invalid = urls.find((url) => !URL.canParse(url, document.baseURI));
    if (!this.src || invalid) loader.close();
    else loader.open({ files: urls.map(toFileSource), operators: [], inputs: new Map() });
    if (invalid) loader.fail(new Error(`“${invalid}” is not a URL.`));
  }
}
