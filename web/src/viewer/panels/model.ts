// What one needs to call the model, then what the file says about itself.
import { html, nothing } from "lit/html.js";
import type { LayerTable, Usage } from "#wasm/seam.js";
import type { GraphInfo, ModelInfo, PortInfo, ValueSummary } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { byteSize, graphTitle, plural } from "../format.ts";
import type { Latest } from "../latest.ts";
import { wantedFiles } from "../missing-files.ts";
import {
  callout,
  copyButton,
  failure,
  fold,
  link,
  listSection,
  type Panel,
  properties,
  rows,
  section,
  valueLink,
  valueType,
} from "./components.ts";
import { otherModels } from "./other-models.ts";
import { pagedList } from "./paged.ts";
import { formula } from "./quantization.ts";
import { totalsView } from "./totals.ts";
import { usageCard } from "./usage.ts";

/** Sizes apart by commas, spaces or crosses, perhaps in brackets: "1,3,224,224" or "[1×3]". */
const SIZES_PATTERN = String.raw`\s*[\[\(]?\s*\d+([\s,xX×*]+\d+)*[\s,]*[\]\)]?\s*`;

/** With more inputs or outputs than this, their details are folded. */
const MOST_IN_FULL = 2;

/** Parameters, weight bytes and multiply-accumulates. */
const HEADLINE_COSTS = 3;

function sizeText({ bytes, companions }: ModelInfo): string {
  const size = byteSize(companions.reduce((sum, companion) => sum + companion.bytes, bytes));
  return companions.length > 0 ? `${size} in ${companions.length + 1} files` : size;
}

const isKnownSize = (size: unknown) => typeof size === "number";

/** The first graph may be only the inside of a wrapper, whose signature is what an app calls. */
function entryOf({ signatures }: ModelInfo, shown: GraphInfo) {
  const [signature] = signatures;
  if (shown.id !== 0 || signatures.length !== 1 || !signature || signature.graph === 0)
    return shown;
  const values = (ports: PortInfo[]) => ports.flatMap((port) => port.values);
  return {
    id: signature.graph,
    inputs: values(signature.inputs),
    outputs: values(signature.outputs),
  };
}

export class ModelPanel implements Panel {
  readonly title = "Model";
  readonly #explorer: Explorer;
  readonly #graph: Latest<GraphInfo & { usages: Usage[] }>;
  readonly #table: Latest<LayerTable>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#graph = explorer.latest();
    this.#table = explorer.latest();
  }

  get key() {
    return String(this.#graph.value?.id);
  }

  render() {
    const explorer = this.#explorer;
    const { model } = explorer;
    const graph = this.#graph.ask([explorer.graph, explorer.revision], async () => {
      const shown = await explorer.session.graph(explorer.graph);
      return { ...shown, usages: await explorer.session.document.usage(entryOf(model, shown).id) };
    });
    if (!graph) return failure(this.#graph.error);
    const nodes = model.graphs.reduce((sum, { nodes }) => sum + nodes, 0);
    const facts = [
      model.title,
      sizeText(model),
      model.tensors === null ? plural(nodes, "node") : plural(model.tensors, "tensor"),
    ];
    if (model.graphs.length > 1) facts.push(plural(model.graphs.length, "graph"));
    return html`
      <div class="heading">
        <div class="entry"><strong>${model.name}</strong>${copyButton(explorer, model.name)}</div>
        <p class="muted">${facts.join(" · ")}</p>
      </div>
      ${otherModels(explorer)}
      ${this.#missingFiles()}
      ${graph.orderOnly ? callout("The file stores its layers in execution order, but no edges.") : nothing}
      ${this.#card(graph)}
      ${nodes > 0 ? this.#totals() : nothing}
      ${listSection("Signatures", model.signatures, (signature) => this.#signature(signature))}
      ${listSection("Warnings", model.warnings, (warning) => callout(warning))}
      ${model.properties.length > 0 ? section("Properties", properties(model.properties)) : nothing}
      ${graph.properties.length > 0 ? section("Graph", properties(graph.properties)) : nothing}
      ${model.metadata.length > 0 ? section("Metadata", properties(model.metadata)) : nothing}`;
  }

  #totals() {
    const { revision, session } = this.#explorer;
    const table = this.#table.ask([revision], () => session.layers({ limit: 0 }));
    return table ? section("Totals", totalsView(table, HEADLINE_COSTS)) : nothing;
  }

  #missingFiles() {
    const missingFiles = wantedFiles(this.#explorer.model);
    if (missingFiles.length === 0) return nothing;
    const others = missingFiles.length > 3 ? ` and ${missingFiles.length - 3} more` : "";
    return callout(
      html`The weights are in <strong>${missingFiles.slice(0, 3).join(", ")}</strong>${others}.`,
      html`<button class="button" @click=${() => this.#explorer.viewer.addFiles("companions")}>Add missing file…</button>`,
    );
  }

  #card(shown: GraphInfo & { usages: Usage[] }) {
    const { id, inputs, outputs } = entryOf(this.#explorer.model, shown);
    const suffix = shown.id === 0 ? "" : ` of ${graphTitle(shown)}`;
    const side = (title: string, values: ValueSummary[], usages: Usage[], settable: boolean) => {
      if (values.length === 0) return nothing;
      const brief = values.length > MOST_IN_FULL;
      const list = pagedList(
        values,
        (value) => this.#terminal(id, value, settable, brief, usages[values.indexOf(value)]),
        12,
      );
      return section(title + suffix, list, values.length > 1 ? values.length : 0);
    };
    if (inputs.length + outputs.length === 0) return nothing;
    return html`<div class="card">
      ${side("Inputs", inputs, shown.usages, id === 0)}
      ${side("Outputs", outputs, shown.usages.slice(inputs.length), false)}
    </div>`;
  }

  #terminal(graph: number, value: ValueSummary, settable: boolean, brief: boolean, usage?: Usage) {
    const others = value.properties.filter(({ name }) => !usage?.covered.includes(name));
    const details = [usage ? usageCard(usage) : formula(value.quantization), properties(others)];
    const folded = brief && others.length + (usage?.facts.length ?? 0) > 1;
    const open = !value.shape?.every(isKnownSize) || this.#explorer.inputs.has(value.name);
    return html`${valueLink(this.#explorer, graph, value)}${valueType(value)}
      ${folded ? fold("Details", details) : details}
      ${settable && open ? this.#sizeForm(value) : nothing}`;
  }

  #sizeForm(input: ValueSummary) {
    const given = this.#explorer.inputs.get(input.name);
    const example = input.shape?.map((size) => (isKnownSize(size) ? size : "?")).join(", ");
    const submit = (event: SubmitEvent) => {
      event.preventDefault();
      const text = String(new FormData(event.target as HTMLFormElement).get("size"));
      this.#explorer.setInputSize(input.name, text.match(/\d+/g)?.map(Number));
    };
    const form = html`<form class="field" @submit=${submit}>
      <input name="size" aria-label="Size of ${input.name}" autocomplete="off"
        pattern=${SIZES_PATTERN} title="Whole numbers, such as 1, 3, 224, 224"
        placeholder=${example ?? "1, 3, 224, 224"} .value=${given?.join(", ") ?? ""} />
      <button class="button">Apply</button>
    </form>`;
    return fold(given ? "Change size" : "Set size", form);
  }

  #signature({ name, graph, inputs, outputs }: ModelInfo["signatures"][number]) {
    const explorer = this.#explorer;
    const port = ({ name, values }: PortInfo) =>
      rows([[name, values.map((value) => this.#terminal(graph, value, false, false))]]);
    return html`${link(name || "unnamed", () => explorer.showGraph(graph))}
      <div class="ports">
        ${fold(plural(inputs.length, "input"), pagedList(inputs, port))}
        ${fold(plural(outputs.length, "output"), pagedList(outputs, port))}
      </div>`;
  }
}
