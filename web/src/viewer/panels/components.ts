// The pieces that panels are made of. Lit binds a model's text as text, never as markup.
import { html, nothing } from "lit/html.js";
import type { NodeSummary, Property, ValueSummary } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { exact, plural, valueTitle } from "../format.ts";
import panelStyles from "../styles/panels.css?inline";
import { addStyles } from "../styles/sheet.ts";
import tableStyles from "../styles/tables.css?inline";
import { pagedList, pages } from "./paged.ts";

export type { Panel } from "../dock.ts";

addStyles(panelStyles + tableStyles);

export function section(title: string, body: unknown, count?: number) {
  return html`<section>
    <h3>${title}${count ? html` <span class="count">${exact(count)}</span>` : nothing}</h3>${body}
  </section>`;
}

export function listSection<Item>(title: string, items: Item[], row: (item: Item) => unknown) {
  if (items.length === 0) return nothing;
  return section(title, pagedList(items, row), items.length > 1 ? items.length : 0);
}

export function fold(title: string, body: unknown) {
  return html`<details><summary>${title}</summary>${body}</details>`;
}

/** A name and what to show beside it. The row is left out if that is "" or false. */
export type Row = [name: string, content: unknown];

export function rows(list: Row[]) {
  const shown = list.filter(([, content]) => content !== "" && content !== false);
  if (shown.length === 0) return nothing;
  const row = ([name, content]: Row) =>
    html`<div><dt>${breakable(name)}</dt><dd>${content}</dd></div>`;
  return html`<dl>${shown.map(row)}</dl>`;
}

const LONG_TEXT = 240;

function propertyRow({ name, text }: Property): Row {
  if (text.length <= LONG_TEXT) return [name, text || html`<span class="muted">empty</span>`];
  const whole = html`<details class="long">
    <summary><span>${text.slice(0, LONG_TEXT / 3)}…</span></summary>${text}</details>`;
  return [name, whole];
}

/** The ordinary properties, then the defaults and the compiler's details, folded away. */
export function properties(list: Property[]) {
  const withRole = (role: Property["role"]) => list.filter((property) => property.role === role);
  const table = (some: Property[]) => pages(some, (page) => rows(page.map(propertyRow)));
  const folded = (some: Property[], noun: string) =>
    some.length > 0 ? fold(plural(some.length, noun), table(some)) : nothing;
  return [
    table(withRole("ordinary")),
    folded(withRole("default"), "default"),
    folded(withRole("detail"), "compiler detail"),
  ];
}

export function copyButton(explorer: Explorer, text: string) {
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    explorer.viewer.notices.flash("Copied.");
  };
  // Sites served without TLS have no clipboard, but the name can still be selected.
  if (!navigator.clipboard || !text) return nothing;
  return html`<button class="tool copy" title="Copy" aria-label="Copy ${text}"
    @click=${() => explorer.attempt(copy)}>${icon("copy")}</button>`;
}

const MOST_BREAKS = 100;

/** A name that wraps between its words, and can't turn the text around it right to left. */
export function breakable(name: string) {
  const parts = name.split(/(?<=[/_;])/, MOST_BREAKS);
  const last = parts.pop() ?? "";
  const rest = name.slice(parts.join("").length + last.length);
  return html`<bdi dir="ltr">${parts.map((part) => html`${part}<wbr />`)}${last + rest}</bdi>`;
}

/** A button that reads as a link, and whose text can be selected without following it. */
export function link(text: string, follow: () => void) {
  const click = (event: MouseEvent) => {
    const selecting = event.detail > 0 && getSelection()?.toString();
    if (!selecting || !text.includes(selecting)) follow();
  };
  return html`<button class="link" @click=${click}>${breakable(text)}</button>`;
}

export function nodeLink(explorer: Explorer, graph: number, node: NodeSummary) {
  return html`<div class="entry">
    ${link(node.title, () => explorer.select({ graph, kind: "node", id: node.id }))}
    <span class="muted">${breakable(node.name || `#${node.id}`)}</span>
  </div>`;
}

export function valueLink(explorer: Explorer, graph: number, value: ValueSummary) {
  const select = () => explorer.select({ graph, kind: "value", id: value.id });
  return html`<div class="entry">
    ${link(valueTitle(value), select)}${copyButton(explorer, value.name)}
  </div>`;
}

const inferredMark = html`<span class="tag inferred"
  title="Worked out by netloupe; the file doesn't store it">inferred</span>`;

/** Element type, shape and layout on one line. */
export function valueType(value: ValueSummary) {
  return html`<div class="type">
    ${value.dtype ? html`<span class="tag">${value.dtype}</span>` : nothing}
    ${value.shapeText ? html`<code>${value.shapeText}</code>` : nothing}
    ${value.layout ? html`<span class="muted">${value.layout}</span>` : nothing}
    ${value.inferred ? inferredMark : nothing}
    ${value.shapeText ? nothing : html`<span class="muted">unknown shape</span>`}
  </div>`;
}

export function callout(message: unknown, action: unknown = nothing) {
  return html`<div class="callout">${icon("warning")}<div><p>${message}</p>${action}</div></div>`;
}

export const failure = (message: string) => (message ? callout(message) : nothing);

/** For an answer that reads the file, which may work the next time. */
export function failedRead(answer: { error: string; retry(): void }) {
  const again = html`<button class="button" @click=${() => answer.retry()}>Try again</button>`;
  return answer.error ? callout(answer.error, again) : nothing;
}

export function progressRow(label: string, fraction: number, cancel: () => void) {
  return html`<div class="working">
    <progress aria-label=${label} .value=${fraction}></progress>
    <span class="muted">${Math.floor(fraction * 100)}%</span>
    <button class="button" @click=${cancel}>Cancel</button>
  </div>`;
}

/** A row of buttons of which at most one is pressed. */
export function segmented<Choice extends string>(
  label: string,
  choices: Record<Choice, string>,
  current: string | null,
  choose: (choice: Choice) => void,
) {
  const button = (choice: Choice) =>
    html`<button aria-pressed=${choice === current} @click=${() => choose(choice)}
      >${choices[choice]}</button>`;
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${(Object.keys(choices) as Choice[]).map(button)}
  </div>`;
}

export const typedText = (event: Event) => (event.target as HTMLInputElement).value;
