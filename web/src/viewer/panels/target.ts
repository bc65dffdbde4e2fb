// What a runtime's list of operators leaves to the CPU.
import { html, nothing } from "lit/html.js";
import type { TargetReport } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { byteSize, exact, percent, plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import { breakable, callout, failure, link, listSection, type Panel } from "./components.ts";
import { figure, heatToggle } from "./figures.ts";
import { pagedList } from "./paged.ts";

function figures(target: TargetReport) {
  const { supported, unsupported, supportedMacShare, crossingValues, crossingBytes } = target;
  const share = supportedMacShare === null ? "" : `${percent(supportedMacShare)} of the MACs`;
  const bytes = crossingBytes === null ? "" : `, ${byteSize(crossingBytes)}`;
  const crossing = crossingValues > 0 ? `${plural(crossingValues, "tensor")}${bytes}` : "";
  return html`<dl class="figures totals">
    ${figure("Supported nodes", `${exact(supported)} of ${exact(supported + unsupported)}`, share)}
    ${figure("Hand-overs", exact(target.handOvers), crossing)}
  </dl>`;
}

function unknownTypesCallout({ unknownType }: TargetReport) {
  if (unknownType === 0) return nothing;
  const nodes = plural(unknownType, "node");
  return callout(`The element type of ${nodes} is unknown, so only the operator was checked.`);
}

export class TargetPanel implements Panel {
  readonly title = "Target";
  readonly #explorer: Explorer;
  readonly #report: Latest<TargetReport | null>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#report = explorer.latest();
  }

  render() {
    const explorer = this.#explorer;
    const target = this.#report.ask(explorer.revision, () => explorer.session.document.target());
    if (!target) return failure(this.#report.error);
    const allSupported = html`<div class="verdict clean">
      ${icon("check")}<p>The list has every operator.</p>
    </div>`;
    return html`
      <div class="heading">
        <div class="entry spread"><strong>${breakable(target.name)}</strong>
          <button class="button" @click=${() => explorer.viewer.removeFiles("target")}>Remove</button></div>
        <p class="muted">Lists ${plural(target.operators, "operator")}. A hand-over is a change between
          the device and the CPU.</p>
      </div>
      ${figures(target)}
      ${heatToggle(explorer, "target", "Colour the graph by support")}
      ${unknownTypesCallout(target)}
      ${target.unsupported === 0 ? allSupported : nothing}
      ${listSection("Left to the CPU", target.outside, (group) => this.#group(group, target))}`;
  }

  #group({ type, reason, nodes }: TargetReport["outside"][number], { outside }: TargetReport) {
    const row = ({ graph, node: id, name }: (typeof nodes)[number]) =>
      link(name, () => this.#explorer.select({ graph, kind: "node", id }, { keepPanel: true }));
    return html`<details ?open=${outside.length === 1}>
      <summary><strong>${breakable(type)}</strong> ×${exact(nodes.length)}: ${reason}</summary>
      ${pagedList(nodes, row, 20)}
    </details>`;
  }
}
