// The Find panel's field. It is always at hand, because it must take the very next key. The code
// that lists the matches is fetched when the panel first opens.
import { html } from "lit/html.js";
import { iconButton } from "../chrome/icons.ts";
import type { Panel } from "../dock.ts";
import type { Explorer } from "../explorer.ts";
import type { Matches } from "./matches.ts";

export class FindPanel implements Panel {
  readonly title = "Find";
  readonly #explorer: Explorer;
  readonly #loading: Promise<Matches>;
  #matches: Matches | undefined;
  #text = "";

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#loading = import("./matches.ts").then(({ Matches }) => new Matches(explorer));
    this.#withMatches((matches) => {
      this.#matches = matches;
      this.#find();
    });
  }

  get query() {
    return this.#text.trim();
  }

  step(by: 1 | -1) {
    this.#withMatches((matches) => matches.step(by));
  }

  render() {
    const found = this.#matches?.render();
    return html`<div class="pinned">
        <div class="field">
          <input type="search" data-first-focus aria-label="Find" placeholder="Name, operator, shape…"
            autocomplete="off" spellcheck="false" .value=${this.#text}
            @input=${this.#onInput} @keydown=${this.#onKey} />
          ${iconButton("up", "Previous match", () => this.step(-1))}
          ${iconButton("down", "Next match", () => this.step(1))}
        </div>
        <p class="muted" role="status">${found?.tally}</p>
      </div>
      ${found?.list}`;
  }

  #withMatches(action: (matches: Matches) => Promise<void> | void): void {
    this.#explorer.attempt(() => this.#loading.then(action));
  }

  #find(): void {
    this.#matches?.find(this.query);
    this.#explorer.redraw();
  }

  readonly #onInput = (event: Event) => {
    this.#text = (event.target as HTMLInputElement).value;
    this.#find();
  };

  readonly #onKey = (event: KeyboardEvent) => {
    if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    const asksForDetails = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (asksForDetails) this.#withMatches((matches) => matches.showDetails());
    else this.step(event.shiftKey || event.key === "ArrowUp" ? -1 : 1);
  };
}
