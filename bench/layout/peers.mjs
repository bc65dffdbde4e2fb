// The layouts that ours is compared with, at their default quality and with our spacing.
// Each has `prepare` (builds its input; not timed), `run` (timed) and `lines` (reads its output).

import dagre from "@dagrejs/dagre";
import { Graphviz } from "@hpcc-js/wasm-graphviz";
import ELK from "elkjs/lib/elk.bundled.js";
import { SPACING } from "./boxes.mjs";
import { flatten } from "./measure.mjs";

const pair = ({ x, y }) => [x, y];

const dagreLayout = {
  name: "dagre",
  prepare({ boxes, edges }) {
    const graph = new dagre.graphlib.Graph({ multigraph: true });
    graph.setGraph({
      ranksep: SPACING.layerGap,
      nodesep: SPACING.boxGap,
      edgesep: SPACING.lineGap,
    });
    for (const [index, { width, height }] of boxes.entries()) {
      graph.setNode(`${index}`, { width, height });
    }
    for (const [index, { from, to, trunk }] of edges.entries()) {
      graph.setEdge(`${from}`, `${to}`, { trunk }, `${index}`);
    }
    return graph;
  },
  run(graph) {
    dagre.layout(graph);
    return graph;
  },
  lines(graph) {
    const edges = graph.edges().map((edge) => graph.edge(edge));
    return edges.map(({ trunk, points }) => ({ trunk, points: points.map(pair) }));
  },
};

const elk = new ELK();
const elkLayout = {
  name: "elkjs",
  prepare: ({ boxes, edges }) => ({
    id: "graph",
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "DOWN",
      "elk.layered.spacing.nodeNodeBetweenLayers": SPACING.layerGap,
      "elk.spacing.nodeNode": SPACING.boxGap,
      "elk.spacing.edgeEdge": SPACING.lineGap,
      "elk.spacing.edgeNode": SPACING.lineGap,
    },
    children: boxes.map(({ width, height }, index) => ({ id: `n${index}`, width, height })),
    edges: edges.map(({ from, to }, index) => ({
      id: `e${index}`,
      sources: [`n${from}`],
      targets: [`n${to}`],
    })),
  }),
  run: (graph) => elk.layout(graph),
  lines: (graph, { edges }) =>
    graph.edges.map(({ id, sections: [{ startPoint, bendPoints = [], endPoint }] }) => ({
      trunk: edges[Number(id.slice(1))].trunk,
      points: [startPoint, ...bendPoints, endPoint].map(pair),
    })),
};

const graphviz = await Graphviz.load();
const inches = (pixels) => pixels / 72;
const dotLayout = {
  name: "dot",
  prepare: ({ boxes, edges }) =>
    [
      `digraph { ranksep=${inches(SPACING.layerGap)}; nodesep=${inches(SPACING.boxGap)};`,
      'node [shape=box, fixedsize=true, label=""]; edge [arrowhead=none];',
      ...boxes.map((box, i) => `${i} [width=${inches(box.width)}, height=${inches(box.height)}];`),
      ...edges.map(({ from, to, trunk }) => `${from} -> ${to} [id=${trunk}];`),
      "}",
    ].join("\n"),
  run: (source) => graphviz.layout(source, "json0", "dot"),
  lines: (json) =>
    (JSON.parse(json).edges ?? []).map(({ id, pos }) => ({
      trunk: Number(id),
      points: flatten(pos.split(" ").map((point) => point.split(",").map(Number))),
    })),
};

export const PEERS = [dagreLayout, elkLayout, dotLayout];
