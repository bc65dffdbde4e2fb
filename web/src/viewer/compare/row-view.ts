// All about one match: what changed, both sets of attributes, and both weights.
import { html, nothing } from "lit/html.js";
import type { ComparedParameter, ComparisonRow, NodeInfo, RowSide } from "#wasm/seam.js";
import type { RemoteSession } from "../../worker/client.ts";
import type { Explorer } from "../explorer.ts";
import { plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import {
  breakable,
  callout,
  failure,
  listSection,
  properties,
  rows,
  section,
} from "../panels/components.ts";
import { WeightsView } from "./weights-view.ts";
import { verdictTag } from "./words.ts";

interface Details {
  parameters: ComparedParameter[];
  left: NodeInfo | null;
  right: NodeInfo | null;
}

function sideName(side: RowSide | null) {
  if (!side) return html`<span class="muted">nothing</span>`;
  const folded = side.nodes.length > 1 ? plural(side.nodes.length, "node") : "";
  return html`<strong>${breakable(side.label)}</strong> <span class="muted">${folded}</span>
    <div class="clamped">${breakable(side.name)}</div>`;
}

function parameterTable(parameters: ComparedParameter[]) {
  if (parameters.length === 0) return nothing;
  const unknown = html`<span class="muted" title="The file doesn't give it">–</span>`;
  const line = ({ name, left, right }: ComparedParameter) =>
    html`<tr ?data-differs=${left !== right && left !== "" && right !== ""}>
      <th scope="row">${name}</th><td>${left || unknown}</td><td>${right || unknown}</td></tr>`;
  return section(
    "Parameters",
    html`<table class="sides">
      <tr><td></td><th scope="col">Left</th><th scope="col">Right</th></tr>${parameters.map(line)}
    </table>`,
  );
}

function storedAttributes(title: string, node: NodeInfo | null | undefined) {
  return node?.attributes.length ? section(title, properties(node.attributes)) : nothing;
}

export class RowView {
  readonly #explorer: Explorer;
  readonly #details: Latest<Details>;
  readonly #weights: WeightsView;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#details = explorer.latest();
    this.#weights = new WeightsView(explorer);
  }

  render(row: ComparisonRow) {
    const { session, core, revision } = this.#explorer;
    const mainNode = (owner: RemoteSession, side: RowSide | null) =>
      side && side.main !== null ? owner.node(side.graph, side.main) : null;
    const details = this.#details.ask([row.id, revision], async () => ({
      parameters: await session.document.comparedParameters(row.id),
      left: await mainNode(session, row.left),
      right: await mainNode(core.comparedSession, row.right),
    }));
    const harmful = row.changes.filter(({ matters }) => matters);
    const harmless = row.changes.filter(({ matters }) => !matters);
    const isLayoutOnly = !row.computes && !(row.left && row.right);
    const layoutNote = html`<p class="muted">It computes nothing, so it doesn't count as a difference.</p>`;
    const sentence = ({ text }: { text: string }) => html`<div class="sentence">${text}</div>`;
    return html`
      ${rows([
        ["Verdict", verdictTag(row)],
        ["Left", sideName(row.left)],
        ["Right", sideName(row.right)],
      ])}
      ${isLayoutOnly ? layoutNote : nothing}
      ${harmful.map(({ text }) => callout(html`<span class="sentence">${text}</span>`))}
      ${failure(this.#details.error)}
      ${listSection("Harmless differences", harmless, sentence)}
      ${parameterTable(details?.parameters ?? [])}
      ${this.#weights.render(row)}
      ${storedAttributes("Left attributes", details?.left)}
      ${storedAttributes("Right attributes", details?.right)}`;
  }
}
