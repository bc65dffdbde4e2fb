// Which panel is open beside the graph.
import type { Explorer } from "./explorer.ts";
import { CheckPanel } from "./panels/check.ts";
import { FindPanel } from "./panels/find.ts";
import { GraphsPanel } from "./panels/graphs.ts";
import { helpPanel } from "./panels/help.ts";
import { LayersPanel } from "./panels/layers.ts";
import { ModelPanel } from "./panels/model.ts";
import { SelectionPanel } from "./panels/selection.ts";

function createPanels(explorer: Explorer) {
  return {
    model: new ModelPanel(explorer),
    selection: new SelectionPanel(explorer),
    find: new FindPanel(explorer),
    layers: new LayersPanel(explorer),
    check: new CheckPanel(explorer),
    graphs: new GraphsPanel(explorer),
    help: helpPanel(explorer.viewer.host),
  };
}

type Panels = ReturnType<typeof createPanels>;
export type PanelName = keyof Panels;

export class Dock {
  /** They keep their state, such as a search, for as long as their model is open. */
  panels: Panels | undefined;
  /** As a bottom sheet, it takes nearly all the height. */
  tall = false;
  /** The panel that the user chose. The selection's panel lies over it for a while. */
  #chosen: PanelName | null = null;
  #selectionOnTop = false;

  get open(): PanelName | null {
    return this.#selectionOnTop ? "selection" : this.#chosen;
  }

  /** The search whose matches are lit. */
  get query(): string {
    return (this.#chosen === "find" && this.panels?.find.query) || "";
  }

  reset(explorer: Explorer | undefined): void {
    this.panels = explorer && createPanels(explorer);
    this.show(null);
  }

  show(name: PanelName | null): void {
    this.#selectionOnTop = name === "selection";
    if (name !== "selection") this.#chosen = name;
  }

  hideSelection(): void {
    this.#selectionOnTop = false;
  }
}
