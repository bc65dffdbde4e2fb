// Turns a graph of `netloupe inspect --json` into the boxes and edges that every layout is given.

export const SPACING = { layerGap: 32, boxGap: 24, lineGap: 14 };

const BOX_HEIGHT = 24;
const CHARACTER_WIDTH = 7;
const PADDING = 16;
const LONGEST_TITLE = 24;

function box(title) {
  const width = PADDING + CHARACTER_WIDTH * Math.min(title.length, LONGEST_TITLE);
  return { title, width, height: BOX_HEIGHT };
}

const valuesOf = (ports) => ports.flatMap((port) => port.values);

/** A box for each input, node and output. The edges of one value have its index as their trunk. */
export function boxesAndEdges(graph) {
  const named = (value) => box(graph.values[value].name);
  const inputs = graph.inputs.filter((value) => !graph.values[value].constant);
  const entries = [
    ...inputs.map((value) => ({ box: named(value), takes: [], gives: [value] })),
    ...graph.nodes.map((node) => ({
      box: box(node.type),
      takes: valuesOf(node.inputs),
      gives: valuesOf(node.outputs),
    })),
    ...graph.outputs.map((value) => ({ box: named(value), takes: [value], gives: [] })),
  ];
  const producers = new Map(
    entries.flatMap((entry, index) => entry.gives.map((value) => [value, index])),
  );
  const edges = entries.flatMap((entry, to) =>
    [...new Set(entry.takes)]
      .filter((value) => producers.has(value))
      .map((value) => ({ from: producers.get(value), to, trunk: value })),
  );
  return { boxes: entries.map((entry) => entry.box), edges };
}
