// The tree of modules, as a grid that the keyboard walks row by row.
import { repeat } from "lit/directives/repeat.js";
import { html, nothing } from "lit/html.js";
import type { ModuleRow } from "#wasm/seam.js";

export interface TreeState {
  rows: ModuleRow[];
  /** The row that the keyboard is on. */
  cursor: number;
  selected: number | null;
}

const HEADINGS = ["Name", "Shape", "Type", "Params", "Bytes", "Bits"];
const PAGE_ROWS = 15;

export const rowId = (module: number) => `nl-module-${module}`;

function rowView(
  row: ModuleRow,
  { cursor, selected }: TreeState,
  choose: (row: ModuleRow) => void,
) {
  // A row that is open shows its matches in its children.
  const isLit = row.matched && !row.open;
  const indents = Array.from({ length: row.depth }, () => html`<i></i>`);
  const swatch = row.paint ? html`<i class="is-${row.paint}"></i>` : nothing;
  return html`<div role="row" id=${rowId(row.id)} aria-level=${row.depth + 1}
    aria-expanded=${row.open ?? nothing} aria-selected=${row.id === selected}
    ?data-cursor=${row.id === cursor} ?data-matched=${isLit} @click=${() => choose(row)}>
    <span role="gridcell" title=${row.path || row.label}>${indents}<bdi dir="ltr">${row.label}</bdi>
      ${row.repeats > 0 ? html`<b>×${row.repeats}</b>` : nothing}</span>
    <span role="gridcell" title=${row.shape}>${row.shape}</span>
    <span role="gridcell" title=${row.type}>${swatch}${row.type}</span>
    <span role="gridcell">${row.parameters}</span>
    <span role="gridcell">${row.bytes}</span>
    <span role="gridcell">${row.bitsPerWeight}</span>
  </div>`;
}

export function treeView(state: TreeState, choose: (row: ModuleRow) => void) {
  const headings = HEADINGS.map((title) => html`<span role="columnheader">${title}</span>`);
  return html`<div role="row">${headings}</div>
    ${repeat(
      state.rows,
      (row) => row.id,
      (row) => rowView(row, state, choose),
    )}`;
}

/** What a key does at the cursor; nothing for a key that the tree has no use for. */
export function keyAction(
  key: string,
  { rows, cursor }: TreeState,
): { moveTo: ModuleRow } | { choose: ModuleRow } | undefined {
  const index = Math.max(
    0,
    rows.findIndex(({ id }) => id === cursor),
  );
  const row = rows[index];
  if (!row) return undefined;
  const moveBy = (steps: number) => ({
    moveTo: rows[Math.min(Math.max(index + steps, 0), rows.length - 1)] ?? row,
  });
  const parent = rows.findLast(({ depth }, place) => place < index && depth < row.depth) ?? row;
  const actions = {
    ArrowDown: moveBy(1),
    ArrowUp: moveBy(-1),
    PageDown: moveBy(PAGE_ROWS),
    PageUp: moveBy(-PAGE_ROWS),
    Home: moveBy(-rows.length),
    End: moveBy(rows.length),
    ArrowRight: row.open === false ? { choose: row } : moveBy(row.open ? 1 : 0),
    ArrowLeft: row.open ? { choose: row } : { moveTo: parent },
    Enter: { choose: row },
    " ": { choose: row },
  };
  return Object.hasOwn(actions, key) ? actions[key as keyof typeof actions] : undefined;
}
