// The layout benchmark. scripts/bench-layout builds what it needs and runs it.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";
import { boxesAndEdges } from "./boxes.mjs";
import { countCrossings, totalLength } from "./measure.mjs";
import { loadOurs } from "./ours.mjs";
import { PEERS } from "./peers.mjs";
import { comparison, scaling } from "./report.mjs";

const USAGE = `Usage: scripts/bench-layout [OPTION]... MODEL...

Lays out the first graph of each model with netloupe, dagre, elkjs and Graphviz dot.

  --alone            only netloupe, for its time and memory on graphs too large for the others
  --runs N           timed runs of each layout, after one untimed run (default 5)
  --command PROGRAM  what to call as PROGRAM inspect MODEL --json (default: dist/cli.js)`;

const { values: options, positionals: models } = parseArgs({
  allowPositionals: true,
  options: {
    alone: { type: "boolean" },
    runs: { type: "string", default: "5" },
    command: { type: "string" },
    help: { type: "boolean" },
  },
});
const runs = Number(options.runs);
if (options.help || models.length === 0 || !Number.isInteger(runs) || runs < 1) {
  console.error(USAGE);
  process.exit(options.help ? 0 : 2);
}

function readGraph(model) {
  const cli = path.join(import.meta.dirname, "../../dist/cli.js");
  const [program, ...script] = options.command ? [options.command] : [process.execPath, cli];
  const json = execFileSync(program, [...script, "inspect", model, "--json"], {
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return boxesAndEdges(JSON.parse(json).graphs[0]);
}

async function timeLayout(layout, graph) {
  const times = [];
  let result = await layout.run(layout.prepare(graph));
  while (times.length < runs) {
    const input = layout.prepare(graph);
    const start = performance.now();
    result = await layout.run(input);
    times.push(performance.now() - start);
  }
  times.sort((one, other) => one - other);
  return { result, milliseconds: times[Math.floor(runs / 2)] };
}

async function measureAlone(graph) {
  const ours = await loadOurs();
  const { milliseconds } = await timeLayout(ours, graph);
  return { milliseconds, bytes: ours.memoryBytes() };
}

async function measureAll(graph) {
  const results = {};
  for (const layout of [await loadOurs(), ...PEERS]) {
    const { result, milliseconds } = await timeLayout(layout, graph);
    const lines = layout.lines(result, graph);
    results[layout.name] = {
      milliseconds,
      length: totalLength(lines),
      crossings: countCrossings(lines),
    };
  }
  return { results };
}

const rows = [];
for (const model of models) {
  const { name } = path.parse(model);
  console.error(`Measuring ${name}`);
  const graph = readGraph(model);
  const measured = options.alone ? await measureAlone(graph) : await measureAll(graph);
  rows.push({ name, boxes: graph.boxes.length, edges: graph.edges.length, ...measured });
}
console.log(options.alone ? scaling(rows) : comparison(rows));
