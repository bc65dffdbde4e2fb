// The panel of whatever is selected: a node, a value or a tensor.
import { nothing } from "lit/html.js";
import type { NodeInfo, NodeSummary, ValueInfo } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import type { Latest } from "../latest.ts";
import { failure, type Panel } from "./components.ts";
import { nodeDetails } from "./node.ts";
import { TensorView } from "./tensor.ts";
import { findOrigin, type Origin, valueDetails } from "./value.ts";

type Details = {
  graph: number;
  node?: NodeInfo;
  layer?: NodeSummary[];
  value?: ValueInfo;
  tensor?: TensorView;
  origin?: Origin;
};

export class SelectionPanel implements Panel {
  readonly #explorer: Explorer;
  readonly #details: Latest<Details>;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
    this.#details = explorer.latest();
  }

  get title() {
    if (this.#explorer.selection?.kind === "node") return "Node";
    return this.#details.value?.tensor ? "Tensor" : "Value";
  }

  get key() {
    const details = this.#details.value;
    return [details?.graph, details?.node?.id, details?.value?.id].join();
  }

  render() {
    const explorer = this.#explorer;
    const { selection, session } = explorer;
    if (!selection) return nothing;
    const { graph, kind, id } = selection;
    const details = this.#details.ask(
      [graph, kind, id, explorer.revision, explorer.canvas.scene?.simplified],
      async () => {
        this.#details.value?.tensor?.stop();
        if (kind === "node") {
          const [node, layer] = await Promise.all([
            session.node(graph, id),
            session.document.layerNodes(graph, id),
          ]);
          return { graph, node, layer };
        }
        const value = await session.value(graph, id);
        const tensor = value.tensor
          ? new TensorView(explorer, graph, value, value.tensor)
          : undefined;
        const origin = value.captured ? await findOrigin(explorer, graph, value.name) : undefined;
        return { graph, value, tensor, origin };
      },
    );
    if (details?.node)
      return nodeDetails(explorer, details.graph, details.node, details.layer ?? []);
    if (!details?.value) return failure(this.#details.error);
    return valueDetails(
      explorer,
      details.graph,
      details.value,
      details.tensor?.render(),
      details.origin,
    );
  }
}
