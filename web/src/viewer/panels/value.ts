import { html, nothing } from "lit/html.js";
import type { NodeSummary, ValueInfo } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { valueTitle } from "../format.ts";
import { setPart, withEnd } from "../part.ts";
import {
  breakable,
  copyButton,
  listSection,
  nodeLink,
  properties,
  section,
  valueType,
} from "./parts.ts";
import { formula, sliceTable } from "./quantization.ts";

const LONG_NAME = 64;

function roles(value: ValueInfo): string {
  return [
    value.isInput && "Input of the graph.",
    value.isOutput && "Output of the graph.",
    value.captured && "Comes from an enclosing graph.",
    value.constant && !value.tensor && "A constant whose data is not in the file.",
  ]
    .filter(Boolean)
    .join(" ");
}

function edgeActions(explorer: Explorer, id: number) {
  const cut = (end: "from" | "to") => () =>
    setPart(explorer, withEnd(explorer.state.part, end, id));
  return html`<div class="controls">
    <button class="button" @click=${() => explorer.jump()}>Jump to the other end</button>
    <button class="button" @click=${cut("from")}>Cut from here</button>
    <button class="button" @click=${cut("to")}>Cut to here</button>
  </div>`;
}

/** `tensor` is the view of a constant's elements. */
export function valueDetails(explorer: Explorer, graph: number, value: ValueInfo, tensor: unknown) {
  const { quantization } = value;
  const row = (node: NodeSummary) => nodeLink(explorer, graph, node);
  return html`
    <div class="heading">
      <div class="entry"><strong class=${value.name.length > LONG_NAME ? "lengthy" : ""}>${breakable(valueTitle(value))}</strong>${copyButton(explorer, value.name)}</div>
      ${valueType(value)}
      <p class="muted">${roles(value)}</p>
      ${value.constant ? nothing : edgeActions(explorer, value.id)}
    </div>
    ${properties(value.properties)}
    ${quantization ? section("Quantisation", [formula(quantization), sliceTable(quantization)]) : nothing}
    ${tensor}
    ${listSection("Producer", value.producer ? [value.producer] : [], row)}
    ${listSection("Consumers", value.consumers, row)}`;
}
