// What a profile says in all, its worst layers, and what of it has no place in the model.
import { html, nothing } from "lit/html.js";
import type { ColumnInfo, Layer, LayerTable, ProfileInfo, UnmatchedEntry } from "#wasm/seam.js";
import type { Explorer } from "../explorer.ts";
import { duration, exact, percent } from "../format.ts";
import type { Latest } from "../latest.ts";
import {
  breakable,
  failure,
  link,
  listSection,
  type Panel,
  section,
  typedText,
} from "./components.ts";

const WORST_SHOWN = 10;

function totals({ totalUs, matchedUs, entries, unmatched }: ProfileInfo) {
  const figure = (name: string, text: string) => html`<div><dt>${name}</dt><dd>${text}</dd></div>`;
  return html`<dl class="figures">
    ${totalUs ? figure("Time per run", duration(totalUs)) : figure("Entries", exact(entries))}
    ${figure(
      "Placed on nodes",
      totalUs ? percent(matchedUs ?? 0, totalUs) : exact(entries - unmatched.length),
    )}
  </dl>`;
}

function unmatchedRow({ name, type, timeUs }: UnmatchedEntry) {
  return html`<div class="entry spread">
    <span>${breakable(name || type)} <span class="muted">${name ? type : ""}</span></span>
    <span class="amount">${timeUs === null ? "" : duration(timeUs)}</span>
  </div>`;
}

export class ProfilePanel implements Panel {
  readonly title = "Profile";
  readonly #explorer: Explorer;
  readonly #worst: Latest<{ key: string; table: LayerTable }>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#worst = explorer.latest();
  }

  render() {
    const { profile, heat, session, revision, viewer } = this.#explorer;
    if (!profile) return nothing;
    const key = heat && profile.columns.includes(heat) ? heat : (profile.columns[0] ?? "");
    const descending = !profile.leastIsWorst.includes(key);
    const worst = this.#worst.ask([key, revision], async () => ({
      key,
      table: await session.layers({ sort: key, descending, limit: WORST_SHOWN }),
    }));
    return html`
      <div class="heading">
        <div class="entry spread"><strong>${breakable(profile.name)}</strong>
          <button class="button" @click=${() => viewer.removeFiles("profile")}>Remove</button></div>
        <p class="muted">${profile.source}. ${profile.notes.join(" ")}</p>
      </div>
      ${totals(profile)}
      ${worst ? this.#heatChoice(profile, worst.table.columns) : nothing}
      ${failure(this.#worst.error)}
      ${worst ? this.#ranking(worst.key, worst.table) : nothing}
      ${listSection("Not placed", profile.unmatched, unmatchedRow)}`;
  }

  #heatChoice(profile: ProfileInfo, columns: ColumnInfo[]) {
    const { heat } = this.#explorer;
    const own = columns.filter(({ key }) => profile.columns.includes(key) || key === heat);
    const choose = (event: Event) => this.#explorer.setHeat(typedText(event) || null);
    const option = ({ key, title }: ColumnInfo) =>
      html`<option value=${key} .selected=${key === heat}>${title}</option>`;
    return html`<div class="controls"><label>Colour by<select @change=${choose}>
      <option value="" .selected=${!heat}>Operator</option>${own.map(option)}
    </select></label></div>`;
  }

  #ranking(key: string, { columns, rows }: LayerTable) {
    const explorer = this.#explorer;
    const index = columns.findIndex((column) => column.key === key);
    const row = ({ graph, node: id, name, type, cells }: Layer) => {
      const select = () => explorer.select({ graph, kind: "node", id }, { keepPanel: true });
      return html`<div class="entry spread">
        <span>${link(name || type, select)} <span class="muted">${type}</span></span>
        <span class="amount">${cells[index]?.text}</span>
      </div>`;
    };
    const measured = rows.filter(({ cells }) => cells[index]?.text);
    return section(`${columns[index]?.title}, the worst first`, [
      measured.length > 0 ? measured.map(row) : html`<p class="muted">No node has a figure.</p>`,
      html`<p>${link("All layers", () => explorer.viewer.showPanel("layers"))}</p>`,
    ]);
  }
}
