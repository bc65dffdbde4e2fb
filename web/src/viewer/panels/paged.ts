import { AsyncDirective, directive } from "lit/async-directive.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import { icon } from "../chrome/icons.ts";
import { exact } from "../format.ts";

/** Previous and next, for a list of which `size` items from `offset` are shown. */
export function pager(offset: number, size: number, total: number, go: (offset: number) => void) {
  if (total <= size) return nothing;
  // Not `disabled`, which would take the focus away on reaching either end.
  const turn = (name: "previous" | "next", label: string, to: number) => {
    const possible = to >= 0 && to < total;
    return html`<button class="tool" title=${label} aria-label=${label} aria-disabled=${!possible}
      @click=${() => possible && go(to)}>${icon(name)}</button>`;
  };
  return html`<div class="pager">
    <span>${exact(offset + 1)}–${exact(Math.min(offset + size, total))} of ${exact(total)}</span>
    ${turn("previous", "Previous page", offset - size)}${turn("next", "Next page", offset + size)}
  </div>`;
}

type Page = (first: number, end: number) => unknown;

class Paged extends AsyncDirective {
  #offset = 0;

  render(total: number, page: Page, size = 50): TemplateResult {
    if (this.#offset >= total) this.#offset = 0;
    const go = (offset: number) => {
      this.#offset = offset;
      this.setValue(this.render(total, page, size));
    };
    const first = this.#offset;
    return html`${page(first, Math.min(first + size, total))}${pager(first, size, total, go)}`;
  }
}

const paged = directive(Paged);

/** Draws one page of the items at a time, since a model can make any list as long as it likes. */
export function pages<Item>(
  items: Item[],
  page: (items: Item[], first: number) => unknown,
  size?: number,
) {
  return paged(items.length, (first, end) => page(items.slice(first, end), first), size);
}

export function pagedList<Item>(items: Item[], row: (item: Item) => unknown, size?: number) {
  const list = (page: Item[]) =>
    html`<ul class="list">${page.map((item) => html`<li>${row(item)}</li>`)}</ul>`;
  return pages(items, list, size);
}
