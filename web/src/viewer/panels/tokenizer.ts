// A language model's chat templates, and its vocabulary.
import { html, nothing } from "lit/html.js";
import type { ChatTemplate, Token, TokenPage } from "#wasm/seam.js";
import type { Explorer } from "../explorer.ts";
import type { Latest } from "../latest.ts";
import { copyButton, failure, type Panel, section, typedText } from "./components.ts";
import { pager } from "./paged.ts";

const PAGE_SIZE = 50;

export class TokenizerPanel implements Panel {
  readonly title = "Tokenizer";
  readonly #explorer: Explorer;
  readonly #templates: Latest<ChatTemplate[]>;
  readonly #page: Latest<TokenPage>;
  #query = "";
  #offset = 0;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#templates = explorer.latest();
    this.#page = explorer.latest();
  }

  render() {
    const { document } = this.#explorer.session;
    const templates = this.#templates.ask([], () => document.chatTemplates()) ?? [];
    const page = this.#page.ask([this.#query, this.#offset], () =>
      document.findTokens(this.#query, this.#offset, PAGE_SIZE),
    );
    return [
      templates.map((template) => this.#template(template)),
      failure(this.#page.error),
      this.#vocabulary(page),
    ];
  }

  #turnTo(query: string, offset: number) {
    [this.#query, this.#offset] = [query, offset];
    this.#explorer.redraw();
  }

  #template({ name, text }: ChatTemplate) {
    return section(
      "Chat template",
      html`<div class="entry"><span class="muted">${name}</span>${copyButton(this.#explorer, text)}</div>
        <pre class="template" tabindex="0">${text}</pre>`,
    );
  }

  #vocabulary(page: TokenPage | undefined) {
    const row = ({ id, text }: Token) =>
      html`<tr><td class="number muted">${id}</td><td><code><bdi>${text}</bdi></code></td></tr>`;
    const list = html`<div class="field">
        <input type="search" data-first-focus aria-label="Search the vocabulary" autocomplete="off"
          spellcheck="false" placeholder="Part of a token, or its number" .value=${this.#query}
          @input=${(event: Event) => this.#turnTo(typedText(event), 0)} />
      </div>
      ${page?.total === 0 ? html`<p class="muted">No token matches.</p>` : nothing}
      <table class="tokens"><tbody>${page?.tokens.map(row)}</tbody></table>
      ${pager(this.#offset, PAGE_SIZE, page?.total ?? 0, (offset) => this.#turnTo(this.#query, offset))}`;
    return section("Vocabulary", list, page?.total);
  }
}
