// All that a viewer shows is one value, and Store.update() is the only way to change it. The
// screen, the attributes and the events all follow from that value.
import type { ModelInfo, ProfileInfo } from "../core/types.ts";
import type { Canvas } from "../picture/canvas.ts";
import type { Annotations } from "../picture/types.ts";
import type { CoreClient } from "../worker/client.ts";
import type { Choices, Progress } from "../worker/protocol.ts";
import type { Place, Selected } from "./api.ts";
import type { AttributeTexts } from "./attributes.ts";
import type { Selection } from "./places.ts";
import type { FilesByRole } from "./sources.ts";

export type PanelName =
  | "model"
  | "selection"
  | "find"
  | "layers"
  | "check"
  | "compare"
  | "profile"
  | "memory"
  | "target"
  | "part"
  | "tokenizer"
  | "graphs"
  | "help";

export type Trace = "upstream" | "downstream";

/** Indexes in the graph on show. */
export interface Part {
  nodes: number[];
  from: number[];
  to: number[];
}

export interface OpenModel {
  readonly sources: FilesByRole;
  readonly info: ModelInfo;
  /** The second model, which is open in the same worker. */
  readonly compared: ModelInfo | null;
  readonly profile: ProfileInfo | null;
  /** The other models that came with this one. */
  readonly choices: Choices;
  readonly core: CoreClient;
  readonly canvas: Canvas;
  /** Aborting it closes the model, and ends all work on it. */
  readonly lifetime: AbortController;
}

export interface OpeningRequest {
  readonly sources: FilesByRole;
  /**
   * For a new model, the attributes that change once it has opened. Without them it is the model
   * on screen with other files, and keeps its place.
   */
  readonly attributes?: AttributeTexts;
}

/** A model on its way to the screen, or one that didn't get there. */
export interface Opening {
  readonly request: OpeningRequest;
  /** It becomes the model's own. */
  readonly lifetime: AbortController;
  readonly phase: "waiting" | "reading" | "layout" | "cancelled" | "failed";
  readonly progress?: Progress;
  /** It has taken long enough for its progress to be worth drawing. */
  readonly isSlow?: boolean;
  /** Why it failed. */
  readonly message?: string;
}

/** What belongs to the model on screen, and starts afresh with the next. */
export interface ModelState {
  readonly graph: number;
  readonly selection: Selection | null;
  /** The graph and the selection as attributes name them; null while the core is being asked. */
  readonly place: Place | null;
  /** The selection as the `select` event describes it. */
  readonly selected: Selected | null;
  /** The sizes given to inputs, as in the `inputs` attribute. */
  readonly inputs: string;
  /** Of the graph on show. It stays while the user selects other nodes along it. */
  readonly trace: { node: number; direction: Trace } | null;
  /** Several nodes of the graph on show, selected together. */
  readonly part: Part | null;
  /** The key of the column that colours the graph, in place of the page's annotations. */
  readonly heat: string | null;
  /** The panel that the user chose. The selection's panel lies over it for a while. */
  readonly panel: PanelName | null;
  readonly isSelectionOnTop: boolean;
}

export interface State extends ModelState {
  /** It stays on screen until the next one is ready to be painted. */
  readonly model: OpenModel | null;
  readonly opening: Opening | null;
  readonly annotations: Annotations | null;
}

export const INITIAL_MODEL_STATE: ModelState = {
  graph: 0,
  selection: null,
  place: {},
  selected: null,
  inputs: "",
  trace: null,
  part: null,
  heat: null,
  panel: null,
  isSelectionOnTop: false,
};

/** The opening, unless it has failed or was cancelled. */
export function pendingOpening({ opening }: State): Opening | null {
  return opening && !opening.lifetime.signal.aborted ? opening : null;
}

/** What the page's next call applies to: the model that is coming, else the one that is there. */
export function currentTarget(state: State): Pick<OpenModel, "sources" | "lifetime"> | null {
  const opening = pendingOpening(state) ?? (state.model ? null : state.opening);
  return opening ? { sources: opening.request.sources, lifetime: opening.lifetime } : state.model;
}

/** A second model that is a file of weights has no picture beside the first. */
export function hasTwoPictures({ compared }: Pick<OpenModel, "compared">): boolean {
  return Boolean(compared?.graphs[0]?.nodes);
}

export function openPanel({ panel, isSelectionOnTop }: ModelState): PanelName | null {
  return isSelectionOnTop ? "selection" : panel;
}

export class Store {
  #state: State = { ...INITIAL_MODEL_STATE, model: null, opening: null, annotations: null };
  readonly #changed: (before: State) => void;

  constructor(changed: (before: State) => void) {
    this.#changed = changed;
  }

  get state(): State {
    return this.#state;
  }

  update(changes: Partial<State>): void {
    const before = this.#state;
    this.#state = { ...before, ...changes };
    this.#changed(before);
  }
}
