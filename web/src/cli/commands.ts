import fs from "node:fs";
import path from "node:path";
import type { Session } from "../core/session.ts";
import type { Finding, WeightReport } from "../core/types.ts";
import { svgPieces } from "../picture/export.ts";
import type { ExportRequest } from "../picture/types.ts";
import { type Call, choice, UsageError } from "./call.ts";
import { openModel } from "./disk.ts";
import { printable, write } from "./output.ts";

const costs = ["parameters", "weightBytes", "macs", "outputBytes"] as const;

function chosenGraph(session: Session, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const { graphs } = session.model();
  const graph =
    graphs.find(({ name }) => name === given) ?? graphs.find(({ id }) => `${id}` === given);
  if (graph) return graph.id;
  throw new UsageError(`the model has no graph "${given}". "netloupe inspect" lists its graphs.`);
}

function printWarnings(session: Session): void {
  for (const warning of session.model().warnings) console.error(`warning: ${printable(warning)}`);
}

export async function inspect(call: Call): Promise<void> {
  const { session, inputs } = await openModel(call);
  const pieces = call.flags.json ? session.run({ kind: "json" }) : [session.summary()];
  await write(call.flags.output, pieces, inputs);
}

export async function render(call: Call): Promise<void> {
  const { flags } = call;
  if (/\.(png|jpe?g|pdf)$/i.test(flags.output ?? "")) {
    throw new UsageError(`render writes SVG, not ${path.extname(flags.output ?? "")}.`);
  }
  const request: Omit<ExportRequest, "graph"> = {
    theme: choice("theme", flags.theme, ["light", "dark"] as const),
    overlay: choice("heat", flags.heat, costs),
    options: {
      attributes: flags.attributes ?? false,
      names: flags.names ?? false,
      weights: !flags["no-weights"],
      shapes: !flags["no-shapes"],
      direction:
        choice("direction", flags.direction, ["vertical", "horizontal"] as const) ?? "vertical",
      groups: choice("groups", flags.groups, ["auto", "none", "all"] as const) ?? "auto",
    },
  };
  const { session, inputs } = await openModel(call);
  const graph = chosenGraph(session, flags.graph) ?? 0;
  await write(flags.output, svgPieces(session.renderer, { ...request, graph }), inputs);
  printWarnings(session);
}

function findTensor(session: Session, name: string, only: number | undefined) {
  for (const { id: graph } of session.model().graphs) {
    const value = only === undefined || graph === only ? session.findValue(graph, name) : undefined;
    if (value !== undefined) return { graph, value };
  }
  const similar = session.search(`name:${name}`).matches.filter(({ kind }) => kind === "value");
  const names = similar.slice(0, 5).map(({ title }) => `"${title}"`);
  const hint = names.length > 0 ? ` Similar names: ${names.join(", ")}.` : "";
  throw new UsageError(`the model has no tensor "${name}".${hint}`);
}

export async function tensor(call: Call): Promise<void> {
  const { session, inputs } = await openModel(call);
  const place = findTensor(session, call.name, chosenGraph(session, call.flags.graph));
  const dequantize = call.flags.dequantize ?? false;
  await write(call.flags.output, session.run({ kind: "npy", ...place, dequantize }), inputs);
  const info = session.value(place.graph, place.value).tensor;
  if (dequantize && !info?.canDequantize && !info?.dtype.includes("float")) {
    console.error("warning: this tensor has no scales of its own, so it was saved as stored.");
  }
}

export async function layers(call: Call): Promise<void> {
  const { flags } = call;
  const sort = choice("sort", flags.sort, ["name", "type", "device", "shape", ...costs] as const);
  const { session, inputs } = await openModel(call);
  const query = {
    graph: chosenGraph(session, flags.graph),
    filter: flags.filter,
    sort,
    descending: sort === "shape" || costs.some((cost) => cost === sort),
  };
  const pieces = flags.csv ? session.run({ kind: "csv", query }) : [session.layersText(query)];
  await write(flags.output, pieces, inputs);
  printWarnings(session);
}

function findingText(session: Session, { graph, node, name, message }: Finding): string {
  const user = node === null ? undefined : session.node(graph, node);
  const place = user ? ` (${user.title} ${user.name || `#${user.id}`})` : "";
  return printable(`${name}${place}: ${message}`);
}

export async function check(call: Call): Promise<void> {
  const { session } = await openModel(call);
  const json = Buffer.concat([...session.run({ kind: "check" })]).toString();
  const { tensors, bytes, skipped, findings }: WeightReport = JSON.parse(json);
  if (findings.length > 0) process.exitCode = 3;
  printWarnings(session);
  if (call.flags.json) {
    console.log(json);
    return;
  }
  for (const finding of findings) console.log(findingText(session, finding));
  const count = (number: number, noun: string) =>
    `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const scanned = `${count(tensors, "tensor")} (${count(bytes, "byte")})`;
  console.log(`${count(findings.length, "finding")} in ${scanned}.`);
  if (skipped > 0)
    console.log(`Not checked, for want of readable data: ${count(skipped, "tensor")}.`);
}

export async function assets({ path: folder }: Call): Promise<void> {
  const widgetFiles = fs
    .readdirSync(import.meta.dirname)
    .filter((name) => name.startsWith("netloupe"));
  fs.mkdirSync(folder, { recursive: true });
  for (const name of widgetFiles) {
    const source = path.join(import.meta.dirname, name);
    await write(path.join(folder, name), [fs.readFileSync(source)], [source]);
  }
  console.log(`Copied the widget's ${widgetFiles.length} files to ${printable(folder)}`);
}
