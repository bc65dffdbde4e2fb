// The graph selector: signatures, subgraphs and functions.
import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { graphTitle, plural } from "../format.ts";
import { type Panel, section, typedText } from "./components.ts";
import { pages } from "./paged.ts";

const KINDS = { main: "Graphs", subgraph: "Subgraphs", function: "Functions" };
const FILTER_FROM = 10;

interface Choice {
  name: string;
  graph: number;
}

export class GraphsPanel implements Panel {
  readonly title = "Graphs";
  readonly #explorer: Explorer;
  #filter = "";

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
  }

  render() {
    const { graphs, signatures } = this.#explorer.model;
    const filter = (event: Event) => {
      this.#filter = typedText(event);
      this.#explorer.redraw();
    };
    const field = html`<div class="field"><input type="search" data-first-focus
      aria-label="Filter graphs" placeholder="Filter" .value=${this.#filter} @input=${filter} /></div>`;
    const ofKind = (kind: string) =>
      graphs
        .filter((graph) => graph.kind === kind)
        .map((graph) => ({ name: graphTitle(graph), graph: graph.id }));
    return [
      graphs.length >= FILTER_FROM ? field : nothing,
      Object.entries(KINDS).map(([kind, title]) => this.#choices(title, ofKind(kind))),
      this.#choices("Signatures", signatures),
    ];
  }

  #choices(title: string, all: Choice[]) {
    const wanted = this.#filter.trim().toLowerCase();
    const choices = all.filter(({ name }) => name.toLowerCase().includes(wanted));
    if (choices.length === 0) return nothing;
    const explorer = this.#explorer;
    const row = ({ name, graph }: Choice) => {
      const { nodes = 0, caller } = explorer.model.graphs[graph] ?? {};
      const parent = caller ? ` · in ${explorer.graphName(caller.graph)}` : "";
      const show = () => explorer.showGraph(graph, { keepPanel: true });
      return html`<li><button aria-current=${graph === explorer.graph} @click=${show}>
        <span>${name} <small>${plural(nodes, "node")}${parent}</small></span>
      </button></li>`;
    };
    const list = pages(choices, (page) => html`<ul class="results">${page.map(row)}</ul>`);
    return section(title, list, choices.length > 1 ? choices.length : 0);
  }
}
