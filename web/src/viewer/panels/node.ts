import { html, nothing } from "lit/html.js";
import type { NodeInfo, NodeSummary, PortInfo, ValueSummary } from "../../core/types.ts";
import { icon } from "../chrome/icons.ts";
import type { Explorer } from "../explorer.ts";
import { graphTitle } from "../format.ts";
import { toggleInPart } from "../part.ts";
import { nodeName } from "../places.ts";
import {
  breakable,
  copyButton,
  link,
  listSection,
  nodeLink,
  properties,
  rows,
  section,
  segmented,
  valueLink,
  valueType,
} from "./components.ts";
import { pagedList } from "./paged.ts";

const TRACES = { upstream: "Upstream", downstream: "Downstream" };

function documentationLink({ documentation }: NodeInfo) {
  // A user's operator table can put anything here.
  if (!/^https?:\/\//i.test(documentation)) return nothing;
  return html`<a href=${documentation} target="_blank" rel="noopener noreferrer"
    >Documentation${icon("external")}</a>`;
}

function ports(explorer: Explorer, graph: number, title: string, list: PortInfo[]) {
  const operands = list.flatMap(({ name, values }) =>
    values.map((value, index): [string, ValueSummary] => [
      values.length > 1 ? `${name}[${index}]` : name,
      value,
    ]),
  );
  if (operands.length === 0) return nothing;
  const operand = ([role, value]: [string, ValueSummary]) =>
    rows([[role, [valueLink(explorer, graph, value), valueType(value)]]]);
  return section(title, html`<div class="ports">${pagedList(operands, operand)}</div>`);
}

/** `layer` has the nodes that the simplified graph draws as one box with this one. */
export function nodeDetails(
  explorer: Explorer,
  graph: number,
  node: NodeInfo,
  layer: NodeSummary[],
) {
  const name = html`<div class="entry"><span>${breakable(node.name)}</span>${copyButton(explorer, node.name)}</div>`;
  const subgraph = ({ role, graph, name }: NodeInfo["subgraphs"][number]) =>
    rows([[role, link(graphTitle({ id: graph, name }), () => explorer.enter(graph))]]);
  const isInPart = explorer.state.part?.nodes.includes(node.id);
  const togglePart = () =>
    explorer.attempt(() => toggleInPart(explorer, { graph, kind: "node", id: node.id }));
  const tracing = explorer.trace?.node === node.id ? explorer.trace.direction : null;
  return html`
    <div class="heading">
      <div class="entry">
        <strong>${node.title}</strong>
        ${node.category ? html`<span class="tag">${node.category}</span>` : nothing}
      </div>
      <p class="muted">${node.description} ${documentationLink(node)}</p>
    </div>
    ${rows([
      ["Name", node.name !== "" && name],
      ["Index", node.name === "" && `#${node.id}`],
      ["Operator", node.type !== node.title && node.type],
      ["Domain", node.domain],
      ["Device", node.device],
      ["Fused", node.activations.join(", ")],
      ["Note", explorer.noteOn(nodeName(node))],
    ])}
    <div class="controls spread">
      <span class="muted">Trace</span>
      ${segmented("Trace", TRACES, tracing, (way) => explorer.toggleTrace(way))}
    </div>
    <div class="controls spread">
      <span class="muted">Part</span>
      <button class="button" @click=${togglePart}>${isInPart ? "Take this node out" : "Add this node"}</button>
    </div>
    ${listSection("Subgraphs", node.subgraphs, subgraph)}
    ${node.attributes.length > 0 ? section("Attributes", properties(node.attributes)) : nothing}
    ${ports(explorer, graph, "Inputs", node.inputs)}
    ${ports(explorer, graph, "Outputs", node.outputs)}
    ${listSection("Folded together", layer, (other) => nodeLink(explorer, graph, other))}
    ${listSection("Runs after", node.controlInputs, (other) => nodeLink(explorer, graph, other))}
    ${listSection("Source layers", node.sourceLayers, (layer) => layer)}`;
}
