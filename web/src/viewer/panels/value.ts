import { html, nothing } from "lit/html.js";
import type { NodeSummary, ValueInfo } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { valueTitle } from "../format.ts";
import { setPart, withEnd } from "../part.ts";
import {
  breakable,
  copyButton,
  link,
  listSection,
  nodeLink,
  properties,
  section,
  valueType,
} from "./components.ts";
import { formula, sliceTable } from "./quantization.ts";

const LONG_NAME = 64;

function roles(value: ValueInfo): string {
  return [
    value.isInput && "Input of the graph.",
    value.isOutput && "Output of the graph.",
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

/** The value of an enclosing graph that a captured one stands for. */
export interface Origin {
  graph: number;
  value: ValueInfo;
}

export async function findOrigin({ model, session }: Explorer, graph: number, name: string) {
  const seen = new Set([graph]);
  let outer = model.graphs[graph]?.caller?.graph;
  for (; outer !== undefined && !seen.has(outer); outer = model.graphs[outer]?.caller?.graph) {
    seen.add(outer);
    const id = await session.findValue(outer, name);
    const value = id === undefined ? undefined : await session.value(outer, id);
    if (value && !value.captured) return { graph: outer, value };
  }
  return undefined;
}

function originSection(explorer: Explorer, origin: Origin | undefined) {
  if (!origin) return html`<p class="muted">Comes from an enclosing graph.</p>`;
  const { graph, value } = origin;
  const select = () => explorer.select({ graph, kind: "value", id: value.id });
  return html`<p class="muted">Comes from the graph ${link(explorer.graphName(graph), select)}.</p>
    ${value.producer ? section("Producer", nodeLink(explorer, graph, value.producer)) : nothing}`;
}

/** `tensor` is the view of a constant's elements. */
export function valueDetails(
  explorer: Explorer,
  graph: number,
  value: ValueInfo,
  tensor: unknown,
  origin?: Origin,
) {
  const { quantization } = value;
  const row = (node: NodeSummary) => nodeLink(explorer, graph, node);
  const title = html`<strong class=${value.name.length > LONG_NAME ? "lengthy" : ""}
    >${breakable(valueTitle(value))}</strong>`;
  return html`
    <div class="heading">
      <div class="entry">${title}${copyButton(explorer, value.name)}</div>
      ${valueType(value)}
      <p class="muted">${roles(value)}</p>
      ${value.constant ? nothing : edgeActions(explorer, value.id)}
    </div>
    ${properties(value.properties)}
    ${quantization ? section("Quantisation", [formula(quantization), sliceTable(quantization)]) : nothing}
    ${tensor}
    ${value.captured ? originSection(explorer, origin) : nothing}
    ${listSection("Producer", value.producer ? [value.producer] : [], row)}
    ${listSection("Consumers", value.consumers, row)}`;
}
