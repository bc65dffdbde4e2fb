// The columns of each layer, such as its costs, and their sums by operator and by device.
import { html, nothing } from "lit/html.js";
import type {
  ColumnInfo,
  CostTotals,
  Layer,
  LayerCell,
  LayerQuery,
  LayerTable,
} from "#wasm/seam.js";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { saveJob } from "../exports.ts";
import { exact } from "../format.ts";
import type { Latest } from "../latest.ts";
import { failure, link, type Panel, segmented, typedText } from "./components.ts";
import { pager, pages } from "./paged.ts";
import { isUnknown, totalsView } from "./totals.ts";

const PAGE_SIZE = 100;

type Summary = "layers" | "byType" | "byDevice";

function cellView(cell: LayerCell) {
  if (isUnknown(cell)) return html`<td class="number muted" title="Unknown">?</td>`;
  if (cell.amount === null) return html`<td title=${cell.detail}>${cell.text}</td>`;
  const note = cell.unknown > 0 ? html`<small>${exact(cell.unknown)} unknown</small>` : nothing;
  return html`<td class="number ${cell.amount === 0 ? "muted" : ""}" title=${cell.detail}
    >${cell.text}${note}</td>`;
}

export class LayersPanel implements Panel {
  readonly title = "Layers";
  readonly #explorer: Explorer;
  readonly #table: Latest<LayerTable>;
  readonly #columns: Latest<ColumnInfo[]>;
  #summary: Summary = "layers";
  #query = { filter: "", sort: "order", descending: false, offset: 0 };
  #allGraphs = true;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#table = explorer.latest();
    this.#columns = explorer.latest();
  }

  render() {
    const explorer = this.#explorer;
    const { offset, ...unpaged } = this.#query;
    const scope: LayerQuery = { ...unpaged, graph: this.#allGraphs ? undefined : explorer.graph };
    const query = { ...scope, offset, limit: PAGE_SIZE };
    const table = this.#table.ask([query, explorer.revision], () => explorer.session.layers(query));
    if (table && offset > 0 && offset >= table.totals.nodes) this.#change({});
    const save = () => saveJob(explorer, { kind: "csv", query: scope }, explorer.stem);
    return html`
      ${table ? totalsView(table) : nothing}
      <div class="field">
        <input type="search" aria-label="Filter layers" placeholder="Filter, as in Find"
          autocomplete="off" spellcheck="false" .value=${unpaged.filter}
          @input=${(event: Event) => this.#change({ filter: typedText(event) })} />
        <button class="button" @click=${save}>${icon("export")}Save CSV</button>
      </div>
      <div class="controls">${this.#summaryChoice(table)}${this.#scopeChoice()}${this.#heatChoice()}</div>
      ${failure(this.#table.error)}
      ${table ? this.#body(table) : nothing}`;
  }

  get #listsTensors() {
    return this.#explorer.model.tensors !== null;
  }

  get #typeTitle() {
    return this.#listsTensors ? "Type" : "Operator";
  }

  #change(query: Partial<LayerQuery>) {
    this.#query = { ...this.#query, offset: 0, ...query };
    this.#explorer.redraw();
  }

  #summaryChoice(table: LayerTable | undefined) {
    const devices = table?.byDevice.length || this.#summary === "byDevice";
    const choices = {
      layers: "Each layer",
      byType: `By ${this.#typeTitle.toLowerCase()}`,
      ...(devices && { byDevice: "By device" }),
    };
    return segmented("Rows", choices as Record<Summary, string>, this.#summary, (summary) => {
      this.#summary = summary;
      this.#explorer.redraw();
    });
  }

  #scopeChoice() {
    if (this.#explorer.model.graphs.length <= 1) return nothing;
    const toggle = () => {
      this.#allGraphs = !this.#allGraphs;
      this.#change({});
    };
    return html`<label><input type="checkbox" .checked=${this.#allGraphs} @change=${toggle} />All graphs</label>`;
  }

  #heatChoice() {
    const { heat, revision, session } = this.#explorer;
    const columns = this.#columns.ask([revision], () => session.columns()) ?? [];
    const choose = (event: Event) => this.#explorer.setHeat(typedText(event) || null);
    const option = ({ key, title }: ColumnInfo) =>
      html`<option value=${key} .selected=${key === heat}>${title}</option>`;
    return html`<label>Colour by<select @change=${choose}>
      <option value="" .selected=${!heat}>${this.#typeTitle}</option>${columns.map(option)}
    </select></label>`;
  }

  #heading(column: string, title: string, numeric = false) {
    const { sort, descending } = this.#query;
    const sorted = sort === column;
    const choose = () => this.#change({ sort: column, descending: sorted ? !descending : numeric });
    return html`<th class=${numeric ? "number" : ""}
      aria-sort=${sorted ? (descending ? "descending" : "ascending") : nothing}>
      <button @click=${choose}>${title}${sorted ? icon(descending ? "down" : "up") : nothing}</button>
    </th>`;
  }

  #body(table: LayerTable) {
    if (table.totals.nodes === 0) return html`<p class="muted">No layers.</p>`;
    const columnHeadings = table.columns.map(({ key, brief, numeric }) =>
      this.#heading(key, brief, numeric),
    );
    if (this.#summary !== "layers")
      return this.#sums(table[this.#summary], table.columns, columnHeadings);
    const devices = table.byDevice.length > 0;
    const hasInferred = table.rows.some((layer) => layer.inferred);
    const turn = (offset: number) => this.#change({ offset });
    return html`<div class="wide"><table>
        <thead><tr>
          ${this.#heading("order", "#")}${this.#heading("name", "Name")}
          ${this.#heading("type", this.#typeTitle)}
          ${devices ? this.#heading("device", "Device") : nothing}
          ${this.#heading("shape", "Shape")}${columnHeadings}
        </tr></thead>
        <tbody>${table.rows.map((layer) => this.#row(layer, devices))}</tbody>
      </table></div>
      ${hasInferred ? html`<p class="muted">Shapes in italics are inferred.</p>` : nothing}
      ${pager(this.#query.offset, PAGE_SIZE, table.totals.nodes, turn)}`;
  }

  #row(layer: Layer, devices: boolean) {
    const { graph, node: id } = layer;
    const { selection } = this.#explorer;
    const kind = this.#listsTensors ? "value" : "node";
    const selected = selection?.kind === kind && selection.graph === graph && selection.id === id;
    const select = () => this.#explorer.select({ graph, kind, id }, { keepPanel: true });
    return html`<tr aria-current=${selected}>
      <td class="muted" title=${this.#explorer.graphName(graph)}>${graph > 0 ? `${graph}:` : ""}${id}</td>
      <td class="name" title=${layer.name}>${link(layer.name || layer.type, select)}</td>
      <td>${layer.type}</td>
      ${devices ? html`<td>${layer.device}</td>` : nothing}
      <td class="shape">${layer.inferred ? html`<i>${layer.shape}</i>` : layer.shape}</td>
      ${layer.cells.map(cellView)}
    </tr>`;
  }

  #sums(sums: CostTotals[], columns: ColumnInfo[], columnHeadings: unknown) {
    const { sort, descending } = this.#query;
    const sorted = columns.findIndex(({ key }) => key === sort);
    const amount = (totals: CostTotals) =>
      Number(totals.cells[sorted]?.amount ?? 0) * (descending ? -1 : 1);
    const row = (totals: CostTotals) => html`<tr>
      <td>${totals.name || "None"}</td><td class="number">${exact(totals.nodes)}</td>
      ${totals.cells.map(cellView)}
    </tr>`;
    const table = (page: CostTotals[]) => html`<div class="wide"><table>
      <thead><tr>
        <th>${this.#summary === "byType" ? this.#typeTitle : "Device"}</th>
        <th class="number">${this.#listsTensors ? "Tensors" : "Nodes"}</th>${columnHeadings}
      </tr></thead>
      <tbody>${page.map(row)}</tbody>
    </table></div>`;
    return pages(
      sums.toSorted((a, b) => amount(a) - amount(b)),
      table,
      PAGE_SIZE,
    );
  }
}
