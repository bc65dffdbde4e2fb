import type { Session } from "../../core/session.ts";
import type { CutReport, SizedValue } from "../../core/types.ts";
import { plural } from "../../viewer/format.ts";
import { command, UsageError } from "../command.ts";
import { recordJson, snakeCase } from "../json.ts";
import { chosenGraph, graphOption, openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, printable, write } from "../output.ts";
import { addProfile, profileOption } from "../profile.ts";
import { valueLines } from "../value-table.ts";

/** Each is a name, or "#" and an index. */
function indexesOf(session: Session, graph: number, kind: "node" | "value", names: string[] = []) {
  return names.map((name) => {
    const named = kind === "node" ? session.findNode(graph, name) : session.findValue(graph, name);
    if (named !== undefined) return named;
    if (/^#\d{1,9}$/.test(name)) return Number(name.slice(1));
    throw new UsageError(`the graph has no ${kind} "${name}".`);
  });
}

function endLines(title: string, values: SizedValue[]): string[] {
  if (values.length === 0) return [];
  const names = JSON.stringify(values.map(({ name }) => name));
  return ["", `${title}: ${printable(names)}`, ...valueLines(values)];
}

function cutText({ nodes, totals, perImage, inputs, outputs, alsoUsed, interleaved }: CutReport) {
  const total = ({ title, text, unknown }: CutReport["totals"][number]) => {
    const lack = text && unknown > 0 ? `, but lacks ${plural(unknown, "node")}` : "";
    return printable(`  ${title}: ${text || "unknown"}${lack}`);
  };
  const lines = [
    `${plural(nodes.length, "node")}${perImage ? ", per image" : ""}`,
    ...totals.map(total),
    ...endLines("Inputs", inputs),
    ...endLines("Outputs", outputs),
    ...endLines("Also read by the rest of the graph", alsoUsed),
    ...(interleaved
      ? ["", "A path leaves these nodes and comes back, so they can't run as one piece."]
      : []),
  ];
  return `${lines.join("\n")}\n`;
}

function cutJson(report: CutReport): string {
  const totals = report.totals.map(({ key, amount, unknown }) => [
    snakeCase(key),
    unknown > 0 ? null : amount,
  ]);
  return `${recordJson({ ...report, totals: Object.fromEntries(totals) })}\n`;
}

export const cut = command({
  name: "cut",
  operands: ["FILE"],
  usage: "--from A --to B",
  summary: "Totals of a part, and the names at which to cut it out",
  options: {
    ...readingOptions,
    ...graphOption,
    ...outputOption,
    ...profileOption,
    from: { type: "string", multiple: true },
    to: { type: "string", multiple: true },
    node: { type: "string", multiple: true },
    json: { type: "boolean" },
  },
  help: [
    "--from VALUE  --to VALUE   All nodes between these. Leave one out for the graph's end (repeatable)",
    "--node NAME                This node too (repeatable)",
    "--json    --profile FILE",
  ],

  async run([file], flags) {
    if (!flags.from && !flags.to && !flags.node) {
      throw new UsageError("cut needs --from, --to or --node.");
    }
    const model = await openModel(file, flags);
    const { session, inputs } = model;
    addProfile(model, flags.profile);
    const graph = chosenGraph(session, flags.graph) ?? 0;
    const report = session.document.cut({
      graph,
      nodes: indexesOf(session, graph, "node", flags.node),
      from: indexesOf(session, graph, "value", flags.from),
      to: indexesOf(session, graph, "value", flags.to),
    });
    if (report.nodes.length === 0) throw new UsageError("no node lies between those values.");
    await write(flags.output, [flags.json ? cutJson(report) : cutText(report)], inputs);
    printWarnings(session);
  },
});
