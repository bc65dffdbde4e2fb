import type { MemoryReport } from "../../core/types.ts";
import { byteSize, exact } from "../../viewer/format.ts";
import { command } from "../command.ts";
import { recordJson } from "../json.ts";
import { chosenGraph, graphOption, openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, printable, write } from "../output.ts";
import { valueLines } from "../value-table.ts";

const CHART_COLUMNS = 72;
const CHART_ROWS = 6;
const EIGHTHS = " ▁▂▃▄▅▆▇█";
const EVERY_STEP = 2 ** 32 - 1;

function chartLines({ chart, peak, steps }: MemoryReport): string[] {
  if (!peak?.bytes || steps < 2) return [];
  const heights = chart.map(({ bytes }) => Math.ceil((8 * CHART_ROWS * bytes) / peak.bytes));
  const row = (floor: number) =>
    heights.map((height) => EIGHTHS[Math.max(0, Math.min(8, height - 8 * floor))]).join("");
  const rows = Array.from({ length: CHART_ROWS }, (_, index) => row(CHART_ROWS - 1 - index));
  return [
    "",
    `Over the ${exact(steps)} layers that run`,
    ...rows.map((line) => `  ${line}`.trimEnd()),
  ];
}

function headline({ peakBytes, whyUnknown, perImage, peak }: MemoryReport): string {
  const scope = perImage ? " per image" : "";
  if (peakBytes !== null) return `${exact(peakBytes)} bytes (${byteSize(peakBytes)})${scope}`;
  const bound = peak?.bytes ? ` It is at least ${byteSize(peak.bytes)}${scope}.` : "";
  return `unknown, because ${whyUnknown}.${bound}`;
}

function memoryText(report: MemoryReport): string {
  const { peak, plan, alive } = report;
  const place = peak && printable(`Alive at node ${peak.node}, ${peak.type} ${peak.name}`);
  const lines = [
    `Peak activation memory: ${printable(headline(report))}`,
    ...plan.map(({ name, size }) => `The compiler's own plan (${name}): ${size}`),
    ...chartLines(report),
    ...(place ? ["", place, ...valueLines(alive)] : []),
    "",
    "Layers run in the file's order. A tensor is alive from the layer that writes it to the last",
    "that reads it. Weights, scratch buffers, alignment and working in place are not counted.",
  ];
  return `${lines.join("\n")}\n`;
}

function memoryJson({ peakBytes, whyUnknown, perImage, peak, alive, plan, chart }: MemoryReport) {
  const report = { peakBytes, whyUnknown: whyUnknown || null, perImage, peak, alive, plan };
  return `${recordJson({ ...report, steps: chart })}\n`;
}

export const memory = command({
  name: "memory",
  operands: ["FILE"],
  usage: "[--json]",
  summary: "Peak activation memory, and the tensors that are alive then",
  options: { ...readingOptions, ...graphOption, ...outputOption, json: { type: "boolean" } },

  async run([file], flags) {
    const { session, inputs } = await openModel(file, flags);
    const graph = chosenGraph(session, flags.graph);
    const report = session.document.memory({
      graph,
      bars: flags.json ? EVERY_STEP : CHART_COLUMNS,
    });
    await write(flags.output, [flags.json ? memoryJson(report) : memoryText(report)], inputs);
    printWarnings(session);
  },
});
