import { ref } from "lit/directives/ref.js";
import { html, nothing } from "lit/html.js";
import { iconButton } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { type Found, Search } from "../search.ts";
import { breakable, failure, type Panel, rows, typedText } from "./components.ts";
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

export class FindPanel implements Panel {
  readonly title = "Find";
  readonly #explorer: Explorer;
  readonly #result: Latest<{ offset: number; total: number; matches: Found[] }>;
  #search: { key: string; search: Search } | undefined;
  #text = "";
  #offset = 0;
  /** The match that the user is at, or -1 before the first. */
  #current = -1;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#result = explorer.latest();
  }

  get query() {
    return this.#text.trim();
  }

  /** Goes to the next or the previous match, around the ends. */
  step(by: 1 | -1) {
    this.#explorer.attempt(() => this.#step(by));
  }

  render() {
    const { query } = this;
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
    return html`<div class="pinned">
        <div class="field">
          <input type="search" data-first-focus aria-label="Find" placeholder="Name, operator, shape…"
            autocomplete="off" spellcheck="false" .value=${this.#text}
            @input=${this.#onInput} @keydown=${this.#onKey} />
          ${iconButton("up", "Previous match", () => this.step(-1))}
          ${iconButton("down", "Next match", () => this.step(1))}
        </div>
        <p class="muted" role="status">${query && result ? this.#tally(result.total) : ""}</p>
      </div>
      ${query ? failure(this.#result.error) : HINTS}
      <ul class="results">
        ${result?.matches.map((match, index) => this.#row(match, result.offset + index))}
      </ul>
      ${pager(offset, PAGE_SIZE, result?.total ?? 0, turn)}`;
  }

  #currentSearch() {
    const { revision, viewer } = this.#explorer;
    // Other options may bring other groups.
    const key = JSON.stringify([this.query, revision, viewer.options]);
    if (this.#search?.key !== key)
      this.#search = { key, search: new Search(this.#explorer, this.query) };
    return this.#search;
  }

  async #step(by: 1 | -1) {
    const { query } = this;
    const { search } = this.#currentSearch();
    if (!query) return;
    // Enter can come before the results of what was just typed.
    const { total } = await search.page(0, 0);
    if (total === 0 || query !== this.query) return;
    const from = this.#current < 0 && by < 0 ? 0 : this.#current;
    const index = (from + by + total) % total;
    this.#current = index;
    const [match] = (await search.page(index, 1)).matches;
    if (match && index === this.#current) this.#go(match, index);
  }

  #showDetails() {
    const explorer = this.#explorer;
    explorer.attempt(async () => {
      if (this.#current < 0) await this.#step(1);
      if (explorer.selection) explorer.viewer.showPanel("selection");
    });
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

  readonly #onInput = (event: Event) => {
    this.#text = typedText(event);
    this.#offset = 0;
    this.#current = -1;
    this.#explorer.redraw();
  };

  readonly #onKey = (event: KeyboardEvent) => {
    if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#showDetails();
    else this.step(event.shiftKey || event.key === "ArrowUp" ? -1 : 1);
  };
}
