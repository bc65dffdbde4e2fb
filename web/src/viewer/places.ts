// Between indexes and the names that attributes and links use. A link holds a name where it can,
// since a name outlives a new export of the model, and "#12" where the name is missing or shared.
import type { ModelInfo, NodeInfo } from "../core/types.ts";
import type { RemoteSession } from "../worker/client.ts";
import type { Place, Selected } from "./api.ts";

export type Selection = Pick<Selected, "graph" | "kind" | "id">;

interface Model {
  model: ModelInfo;
  session: RemoteSession;
}

function indexIn(text: string): number | undefined {
  return /^#\d{1,9}$/.test(text) ? Number(text.slice(1)) : undefined;
}

function findGraph({ graphs, signatures }: ModelInfo, name: string): number | undefined {
  return (
    graphs[indexIn(name) ?? -1]?.id ??
    graphs.find((graph) => graph.name === name)?.id ??
    signatures.find((signature) => signature.name === name)?.graph
  );
}

function findByName(
  session: Model["session"],
  kind: Selection["kind"],
  graph: number,
  name: string,
) {
  return kind === "node" ? session.findNode(graph, name) : session.findValue(graph, name);
}

/** TFLite's and Circle's nodes have no names, and go by that of their first output. */
export function nodeName({ name, outputs }: NodeInfo): string {
  return name || (outputs[0]?.values[0]?.name ?? "");
}

export async function identify({ session }: Model, selection: Selection): Promise<Selected> {
  const { graph, kind, id } = selection;
  if (kind === "node") {
    const node = await session.node(graph, id);
    return { graph, kind, id, name: nodeName(node), type: node.type };
  }
  const { name, dtype } = await session.value(graph, id);
  return { graph, kind, id, name, type: dtype };
}

export async function namePlace(
  { model, session }: Model,
  graph: number,
  selected: Selected | null,
): Promise<Place> {
  const place: Place = {};
  if (graph > 0) {
    const name = model.graphs[graph]?.name;
    place.graph = name && findGraph(model, name) === graph ? name : `#${graph}`;
  }
  if (selected) {
    const { kind, id, name } = selected;
    const usable = name && indexIn(name) === undefined;
    place[kind] = usable && (await findByName(session, kind, graph, name)) === id ? name : `#${id}`;
  }
  return place;
}

export interface FoundPlace {
  graph: number;
  selection: Selected | null;
  /** A message about what the model lacks, or "". */
  problem: string;
}

export async function findPlace(open: Model, place: Place): Promise<FoundPlace> {
  const graph = place.graph ? findGraph(open.model, place.graph) : 0;
  if (graph === undefined) {
    return { graph: 0, selection: null, problem: `The model has no graph “${place.graph}”.` };
  }
  const kind = place.node ? "node" : "value";
  const name = place[kind];
  if (!name) return { graph, selection: null, problem: "" };
  const id = indexIn(name) ?? (await findByName(open.session, kind, graph, name));
  // The core refuses to describe an index that is out of range.
  const selection =
    id === undefined ? null : await identify(open, { graph, kind, id }).catch(() => null);
  return { graph, selection, problem: selection ? "" : `The graph has no ${kind} “${name}”.` };
}
