// The panels of one model. They keep their state, such as a search, for as long as it is open.
import { messageOf } from "../core/errors.ts";
import type { Explorer } from "./explorer.ts";
import type { PanelName } from "./state.ts";

export interface Panel {
  readonly title: string;
  /** When this changes, the panel starts afresh: scrolled to the top, and with its folds closed. */
  readonly key?: string;
  /** The search whose matches are lit while this is the chosen panel. */
  readonly query?: string;
  /** Goes to its next or previous item, for F3. */
  step?(by: 1 | -1): void;
  /** What goes beside the picture, whether or not the panel is open. */
  secondCanvasArea?(): unknown;
  render(): unknown;
}

export type PanelClass = new (explorer: Explorer) => Panel;
export type PanelLoaders = Record<PanelName, { load(): PanelClass | Promise<PanelClass> }>;

export class Dock {
  /** As a bottom sheet, the panel takes nearly all the height. */
  tall = false;
  readonly #explorer: Explorer;
  readonly #loaders: PanelLoaders;
  /** undefined for one whose code is on its way. */
  readonly #panels = new Map<PanelName, Panel | undefined>();

  constructor(explorer: Explorer, loaders: PanelLoaders) {
    this.#explorer = explorer;
    this.#loaders = loaders;
  }

  /** Starts to load the panel if need be, and redraws when it is there. */
  panel(name: PanelName): Panel | undefined {
    if (!this.#panels.has(name)) this.#load(name);
    return this.#panels.get(name);
  }

  #load(name: PanelName): void {
    const explorer = this.#explorer;
    const loading = this.#loaders[name].load();
    if (!(loading instanceof Promise)) {
      this.#panels.set(name, new loading(explorer));
      return;
    }
    this.#panels.set(name, undefined);
    const failed = (error: unknown): Panel => ({
      title: "Not loaded",
      render: () => `This panel could not be loaded (${messageOf(error)}). Reload the page.`,
    });
    loading
      .then((Loaded) => new Loaded(explorer), failed)
      .then((panel) => {
        this.#panels.set(name, panel);
        explorer.redraw();
      });
  }
}
