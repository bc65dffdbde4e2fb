// The cost of each layer, and its sums by operator and by device.
import { html, nothing } from "lit/html.js";
import type {
  CostColumn,
  CostTotals,
  Layer,
  LayerColumn,
  LayerQuery,
  LayerTable,
  Scalar,
} from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import { COSTS, costColumns } from "../costs.ts";
import type { Explorer } from "../explorer.ts";
import { saveJob } from "../exports.ts";
import { exact, plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import { pager, pages } from "./paged.ts";
import { failure, link, type Panel, segmented, typedText } from "./parts.ts";

const PAGE_SIZE = 100;

type Summary = "layers" | "byType" | "byDevice";

function costCell(column: CostColumn, amount: Scalar | null, lacking = 0) {
  if (amount === null) return html`<td class="number muted" title="Unknown">?</td>`;
  const note = lacking > 0 ? html`<small>${exact(lacking)} unknown</small>` : nothing;
  return html`<td class="number ${amount === 0 ? "muted" : ""}" title=${exact(amount)}
    >${COSTS[column].format(amount)}${note}</td>`;
}

function sumCells(totals: CostTotals) {
  return costColumns.map((column) => {
    const { sum, unknown } = totals[column];
    return costCell(column, unknown > 0 && sum === 0 ? null : sum, unknown);
  });
}

export class LayersPanel implements Panel {
  readonly title = "Layers";
  readonly #explorer: Explorer;
  readonly #table: Latest<LayerTable>;
  #summary: Summary = "layers";
  #query = { filter: "", sort: "order" as LayerColumn, descending: false, offset: 0 };
  #allGraphs = true;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#table = explorer.latest();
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
      ${table ? this.#totals(table.totals) : nothing}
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

  #change(query: Partial<LayerQuery>) {
    this.#query = { ...this.#query, offset: 0, ...query };
    this.#explorer.redraw();
  }

  #totals(totals: CostTotals) {
    const figure = (column: CostColumn) => {
      const { sum, unknown } = totals[column];
      const { title, brief, format } = COSTS[column];
      return html`<div title=${title}><dt>${brief}</dt><dd>
        <strong>${unknown > 0 && sum === 0 ? "?" : format(sum)}</strong>
        <small>${unknown > 0 ? `lacks ${plural(unknown, "node")}` : exact(sum)}</small>
      </dd></div>`;
    };
    return html`<dl class="figures totals">${costColumns.map(figure)}</dl>`;
  }

  #summaryChoice(table: LayerTable | undefined) {
    const devices = table?.byDevice.length || this.#summary === "byDevice";
    const choices = {
      layers: "Each layer",
      byType: "By operator",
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
    const { heat } = this.#explorer;
    const choose = (event: Event) =>
      this.#explorer.setHeat((typedText(event) || null) as CostColumn | null);
    const option = (column: CostColumn) =>
      html`<option value=${column} .selected=${column === heat}>${COSTS[column].title}</option>`;
    return html`<label>Heat map<select @change=${choose}>
      <option value="" .selected=${!heat}>Off</option>${costColumns.map(option)}
    </select></label>`;
  }

  #heading(column: LayerColumn, title: string) {
    const { sort, descending } = this.#query;
    const isCost = column in COSTS;
    const sorted = sort === column;
    const choose = () => this.#change({ sort: column, descending: sorted ? !descending : isCost });
    return html`<th class=${isCost ? "number" : ""}
      aria-sort=${sorted ? (descending ? "descending" : "ascending") : nothing}>
      <button @click=${choose}>${title}${sorted ? icon(descending ? "down" : "up") : nothing}</button>
    </th>`;
  }

  #body(table: LayerTable) {
    if (table.totals.nodes === 0) return html`<p class="muted">No layers.</p>`;
    const costHeadings = costColumns.map((column) => this.#heading(column, COSTS[column].brief));
    if (this.#summary !== "layers") return this.#sums(table[this.#summary], costHeadings);
    const devices = table.byDevice.length > 0;
    const turn = (offset: number) => this.#change({ offset });
    return html`<div class="wide"><table>
        <thead><tr>
          ${this.#heading("order", "#")}${this.#heading("name", "Name")}${this.#heading("type", "Operator")}
          ${devices ? this.#heading("device", "Device") : nothing}
          ${this.#heading("shape", "Shape")}${costHeadings}
        </tr></thead>
        <tbody>${table.rows.map((layer) => this.#row(layer, devices))}</tbody>
      </table></div>
      ${table.rows.some((layer) => layer.inferred) ? html`<p class="muted">~ marks an inferred shape.</p>` : nothing}
      ${pager(this.#query.offset, PAGE_SIZE, table.totals.nodes, turn)}`;
  }

  #row(layer: Layer, devices: boolean) {
    const { graph, node: id } = layer;
    const { selection } = this.#explorer;
    const selected = selection?.kind === "node" && selection.graph === graph && selection.id === id;
    const select = () => this.#explorer.select({ graph, kind: "node", id }, { keepPanel: true });
    return html`<tr aria-current=${selected}>
      <td class="muted" title=${this.#explorer.graphName(graph)}>${graph > 0 ? `${graph}:` : ""}${id}</td>
      <td class="name" title=${layer.name}>${link(layer.name || layer.type, select)}</td>
      <td>${layer.type}</td>
      ${devices ? html`<td>${layer.device}</td>` : nothing}
      <td class="shape">${layer.inferred ? "~" : ""}${layer.shape}</td>
      ${costColumns.map((column) => costCell(column, layer[column]))}
    </tr>`;
  }

  #sums(sums: CostTotals[], costHeadings: unknown) {
    const { sort, descending } = this.#query;
    const amount = (totals: CostTotals) =>
      sort in COSTS ? Number(totals[sort as CostColumn].sum) * (descending ? -1 : 1) : 0;
    const row = (totals: CostTotals) => html`<tr>
      <td>${totals.name || "None"}</td><td class="number">${exact(totals.nodes)}</td>${sumCells(totals)}
    </tr>`;
    const table = (page: CostTotals[]) => html`<div class="wide"><table>
      <thead><tr>
        <th>${this.#summary === "byType" ? "Operator" : "Device"}</th>
        <th class="number">Nodes</th>${costHeadings}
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
