// The totals of several nodes, and the names at which a converter would cut them out.
import { html, nothing } from "lit/html.js";
import type { CutReport, SizedValue } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import type { Part } from "../state.ts";
import { breakable, callout, copyButton, failure, type Panel, section } from "./components.ts";
import { figure, sizedValueRow } from "./figures.ts";
import { pagedList } from "./paged.ts";

const INTERLEAVED = "A path leaves these nodes and comes back, so they can't run as one piece.";

function hint({ from, to }: Part): string {
  if (from.length > 0 && to.length === 0)
    return "To the graph's end. Shift+click an edge to end there.";
  if (to.length > 0 && from.length === 0)
    return "From the graph's start. Shift+click an edge to start there.";
  return "Shift+click a node or an edge to add it, or to take it out again.";
}

function total({ title, text, unknown }: CutReport["totals"][number]) {
  if (!text) return figure(title, "unknown");
  return figure(title, text, unknown > 0 ? `lacks ${plural(unknown, "node")}` : "");
}

export class CutPanel implements Panel {
  readonly title = "Part";
  readonly #explorer: Explorer;
  readonly #report: Latest<CutReport>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#report = explorer.latest();
  }

  render() {
    const explorer = this.#explorer;
    const { graph, state, session, revision } = explorer;
    const { part } = state;
    if (!part) return nothing;
    const cut = this.#report.ask([graph, part, revision], () =>
      session.document.cut({ graph, ...part }),
    );
    if (!cut) return failure(this.#report.error);
    const heading = html`<div class="heading">
      <div class="entry spread"><strong>${plural(cut.nodes.length, "node")}</strong>
        <button class="button" @click=${() => explorer.clearPart()}>Clear</button></div>
      <p class="muted">${hint(part)} ${cut.perImage ? "Figures are per image." : ""}</p>
    </div>`;
    if (cut.nodes.length === 0) return [heading, callout("No node lies between these values.")];
    return html`${heading}
      <dl class="figures">${cut.totals.map(total)}</dl>
      ${cut.interleaved ? callout(INTERLEAVED) : nothing}
      ${this.#ends("Inputs", cut.inputs)}
      ${this.#ends("Outputs", cut.outputs)}
      ${this.#ends("Also read by the rest", cut.alsoUsed)}`;
  }

  #ends(title: string, values: SizedValue[]) {
    if (values.length === 0) return nothing;
    // A list as Python takes it, for onnx.utils.extract_model or RKNN's load_onnx.
    const names = `[${values.map(({ name }) => JSON.stringify(name)).join(", ")}]`;
    const body = html`
      <div class="entry names"><code>${breakable(names)}</code>${copyButton(this.#explorer, names)}</div>
      ${pagedList(values, (value) => sizedValueRow(this.#explorer, value))}`;
    return section(title, body, values.length);
  }
}
