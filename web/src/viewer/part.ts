// Several nodes that the user has selected together: single ones, and all between two values.
import type { CutReport } from "../core/types.ts";
import type { PartNames } from "./api.ts";
import type { Explorer } from "./explorer.ts";
import { findPlace, type Selection } from "./places.ts";
import type { Part } from "./state.ts";

const NO_PART: Part = { nodes: [], from: [], to: [] };

const without = (list: number[], removed: number[]) => list.filter((id) => !removed.includes(id));

function withoutEnd({ nodes, from, to }: Part, value: number): Part {
  return { nodes, from: without(from, [value]), to: without(to, [value]) };
}

export function withEnd(part: Part | null, end: "from" | "to", value: number): Part {
  const rest = withoutEnd(part ?? NO_PART, value);
  return { ...rest, [end]: [...rest[end], value] };
}

/** Shows the part's panel, or closes that if the part is empty. */
export function setPart(explorer: Explorer, part: Part): void {
  const isEmpty = part.nodes.length + part.from.length + part.to.length === 0;
  if (isEmpty) explorer.clearPart();
  else explorer.update({ part, trace: null, panel: "part", isSelectionOnTop: false });
}

async function toggled({ session }: Explorer, part: Part, { graph, kind, id }: Selection) {
  if (kind === "value") {
    if (part.from.includes(id) || part.to.includes(id)) return withoutEnd(part, id);
    return withEnd(part, part.from.length === 0 ? "from" : "to", id);
  }
  // A box of the simplified graph stands for several nodes.
  const inBox = await session.document.layerNodes(graph, id);
  const nodes = inBox.length > 0 ? inBox.map((node) => node.id) : [id];
  const others = without(part.nodes, nodes);
  return { ...part, nodes: part.nodes.includes(id) ? others : [...others, ...nodes] };
}

/** Adds a node or a value, or takes it out again. A new part starts with what is selected. */
export async function toggleInPart(explorer: Explorer, target: Selection): Promise<void> {
  const { selection, state } = explorer;
  const isOther = selection && (selection.kind !== target.kind || selection.id !== target.id);
  const start = state.part ?? (isOther ? await toggled(explorer, NO_PART, selection) : NO_PART);
  setPart(explorer, await toggled(explorer, start, target));
}

/** For the page, which names things. Rejects if the graph lacks one. */
export async function selectPart(explorer: Explorer, names: PartNames): Promise<CutReport> {
  const { graph, session } = explorer;
  const indexOf = async (kind: Selection["kind"], name: string) => {
    const { selection, problem } = await findPlace(explorer, { graph: `#${graph}`, [kind]: name });
    if (!selection) throw new Error(problem || `A ${kind} needs a name.`);
    return selection.id;
  };
  const indexesOf = (kind: Selection["kind"], list: string[] = []) =>
    Promise.all(list.map((name) => indexOf(kind, name)));
  const part = {
    nodes: await indexesOf("node", names.nodes),
    from: await indexesOf("value", names.from),
    to: await indexesOf("value", names.to),
  };
  setPart(explorer, part);
  return session.document.cut({ graph, ...part });
}
