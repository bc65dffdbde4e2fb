// What the Find panel lists, and the match that the user is at.
import { ref } from "lit/directives/ref.js";
import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { type Found, Search } from "../search.ts";
import { breakable, failure, rows } from "./components.ts";
import { pager } from "./paged.ts";

const PAGE_SIZE = 50;

const HINTS = html`<p class="muted">Finds names, operators, element types, shapes and attributes
    in every graph. All words must match.</p>
  ${rows([
    ["op:conv", "Operators"],
    ["attr:group", "Attributes"],
    ["dtype:int8", "Element types"],
    ["device:cpu", "Devices"],
    ["1x3x224", "Shapes"],
    ["/conv\\d+$/", "A regular expression"],
    ["Conv > Relu", "One feeds the other"],
  ])}`;

/** Scrolls the panel alone. scrollIntoView() would scroll the page around the viewer too. */
function keepInView(row?: Element) {
  queueMicrotask(() => {
    const panel = row?.closest(".panel-body");
    const pinned = panel?.querySelector(".pinned");
    if (!row || !panel || !pinned) return;
    const { top, bottom } = row.getBoundingClientRect();
    const above = Math.min(0, top - pinned.getBoundingClientRect().bottom);
    panel.scrollTop += above || Math.max(0, bottom - panel.getBoundingClientRect().bottom);
  });
}

export class Matches {
  readonly #explorer: Explorer;
  readonly #result: Latest<{ offset: number; total: number; matches: Found[] }>;
  #search: { key: string; search: Search } | undefined;
  #query = "";
  #offset = 0;
  /** The match that the user is at, or -1 before the first. */
  #current = -1;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#result = explorer.latest();
  }

  find(query: string): void {
    this.#query = query;
    this.#offset = 0;
    this.#current = -1;
  }

  /** Goes to the next or the previous match, around the ends. */
  async step(by: 1 | -1): Promise<void> {
    const query = this.#query;
    const { search } = this.#currentSearch();
    if (!query) return;
    // Enter can come before the results of what was just typed.
    const { total } = await search.page(0, 0);
    if (total === 0 || query !== this.#query) return;
    const from = this.#current < 0 && by < 0 ? 0 : this.#current;
    const index = (from + by + total) % total;
    this.#current = index;
    const [match] = (await search.page(index, 1)).matches;
    if (match && index === this.#current) this.#go(match, index);
  }

  async showDetails(): Promise<void> {
    if (this.#current < 0) await this.step(1);
    if (this.#explorer.selection) this.#explorer.viewer.showPanel("selection");
  }

  render() {
    const query = this.#query;
    const offset = this.#offset;
    const { key, search } = this.#currentSearch();
    const result = this.#result.ask([key, offset], async () => ({
      offset,
      ...(query ? await search.page(offset, PAGE_SIZE) : { total: 0, matches: [] }),
    }));
    const turn = (to: number) => {
      this.#offset = to;
      this.#explorer.redraw();
    };
    const list = html`${query ? failure(this.#result.error) : HINTS}
      <ul class="results">
        ${result?.matches.map((match, index) => this.#row(match, result.offset + index))}
      </ul>
      ${pager(offset, PAGE_SIZE, result?.total ?? 0, turn)}`;
    return { tally: query && result ? this.#tally(result.total) : "", list };
  }

  #currentSearch() {
    const { revision, viewer } = this.#explorer;
    // Other options may bring other groups.
    const key = JSON.stringify([this.#query, revision, viewer.options]);
    if (this.#search?.key !== key)
      this.#search = { key, search: new Search(this.#explorer, this.#query) };
    return this.#search;
  }

  #tally(total: number): string {
    if (total === 0) return this.#result.pending ? "" : "No matches";
    const matches = `${exact(total)} ${total === 1 ? "match" : "matches"}`;
    return this.#current < 0 ? matches : `${exact(this.#current + 1)} of ${matches}`;
  }

  #row(match: Found, index: number) {
    const elsewhere = match.graph !== this.#explorer.graph;
    const current = index === this.#current;
    return html`<li><button aria-current=${current} ${ref(current ? keepInView : undefined)}
      @click=${() => this.#go(match, index)}>
      <span class="marker ${match.kind}" role="img" aria-label=${match.kind}></span>
      <span>${breakable(match.title)}
        <small>${match.detail}${elsewhere ? ` · in ${this.#explorer.graphName(match.graph)}` : nothing}</small>
      </span>
    </button></li>`;
  }

  #go({ graph, kind, id }: Found, index: number) {
    this.#current = index;
    this.#offset = index - (index % PAGE_SIZE);
    const explorer = this.#explorer;
    if (kind !== "group") {
      explorer.select({ graph, kind, id }, { keepPanel: true });
      return;
    }
    explorer.select(null);
    explorer.showGraph(graph, { keepPanel: true });
    explorer.attempt(async () => explorer.canvas.goTo?.({ kind, id }));
  }
}
