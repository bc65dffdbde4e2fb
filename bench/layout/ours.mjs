// netloupe's layout, with the same interface as those in peers.mjs.

import createModule from "../../build/bench/layout.mjs";
import { SPACING } from "./boxes.mjs";
import { flatten } from "./measure.mjs";

/** Each call starts a new module, so that its memory is that of one graph. */
export async function loadOurs() {
  const module = await createModule();
  let drawing;
  return {
    name: "netloupe",
    prepare({ boxes, edges }) {
      drawing?.delete();
      return {
        boxes: Float64Array.from(boxes.flatMap(({ width, height }) => [width, height])),
        edges: Uint32Array.from(edges.flatMap(({ from, to, trunk }) => [from, to, trunk])),
      };
    },
    run({ boxes, edges }) {
      drawing = module.layOut(boxes, edges, SPACING);
      return drawing;
    },
    lines: (result, { edges }) =>
      result
        .pieces()
        .map(({ edge, chain }) => ({ trunk: edges[edge].trunk, points: flatten(chain) })),
    memoryBytes: () => module.heapSize(),
  };
}
