import path from "node:path";
import { svgPieces } from "../../picture/export.ts";
import type { ExportRequest } from "../../picture/types.ts";
import { DETAILS } from "../../viewer/attributes.ts";
import { choice, command, type Flags, UsageError } from "../command.ts";
import { chosenGraph, graphOption, openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, requiredOutput, write } from "../output.ts";
import { addProfile, chosenColumn, profileHelp, profileOption, profileText } from "../profile.ts";
import { reportHelp, reportOption, wantsReport, writeReport } from "../report.ts";
import { addTarget, targetHelp, targetOption, targetText } from "../target.ts";

const drawingOptions = {
  theme: { type: "string" },
  direction: { type: "string" },
  groups: { type: "string" },
  simplify: { type: "string" },
  heat: { type: "string" },
  attributes: { type: "boolean" },
  names: { type: "boolean" },
  "no-weights": { type: "boolean" },
  "no-shapes": { type: "boolean" },
} as const;

function exportRequest(flags: Flags<typeof drawingOptions>): Omit<ExportRequest, "graph"> {
  const directions = ["vertical", "horizontal"] as const;
  return {
    theme: choice("theme", flags.theme, ["light", "dark"] as const),
    options: {
      attributes: flags.attributes ?? false,
      names: flags.names ?? false,
      weights: !flags["no-weights"],
      shapes: !flags["no-shapes"],
      direction: choice("direction", flags.direction, directions) ?? "vertical",
      groups: choice("groups", flags.groups, ["auto", "none", "all"] as const) ?? "auto",
      simplify: choice("simplify", flags.simplify, ["auto", "on", "off"] as const) ?? "auto",
    },
  };
}

function reportAttributes({ theme, options = {} }: Omit<ExportRequest, "graph">, graph: number) {
  const { direction, groups, simplify } = options;
  const show = DETAILS.filter((detail) => options[detail]).join(" ") || "none";
  return { theme, direction, groups, simplify, show, graph: graph > 0 ? `#${graph}` : "" };
}

export const render = command({
  name: "render",
  operands: ["FILE"],
  usage: "-o OUT.svg",
  summary: "Draw the graph, or write a report to send",
  options: {
    ...readingOptions,
    ...graphOption,
    ...outputOption,
    ...drawingOptions,
    ...profileOption,
    ...targetOption,
    ...reportOption,
  },
  help: [
    "--theme light|dark                --direction vertical|horizontal",
    "--attributes    --names           --no-weights    --no-shapes",
    "--groups auto|none|all            --simplify [auto|on|off]",
    "--heat parameters|weight-bytes|macs|output-bytes|live-bytes|dtype|device",
    profileHelp,
    targetHelp,
    ...reportHelp,
  ],

  async run([file], flags) {
    const output = requiredOutput("render", flags.output);
    if (/\.(png|jpe?g|pdf)$/i.test(output)) {
      throw new UsageError(`render writes SVG, not ${path.extname(output)}.`);
    }
    const isReport = wantsReport(flags);
    if (isReport && flags.heat) {
      throw new UsageError("--heat is for SVG. In a report, the reader chooses the colours.");
    }
    const request = exportRequest(flags);
    const model = await openModel(file, flags);
    const { session, inputs } = model;
    const profile = addProfile(model, flags.profile);
    const target = addTarget(model, flags.target);
    // Counting the memory adds its column.
    if (flags.heat?.toLowerCase() === "live-bytes") session.document.memory({ bars: 0 });
    const heat = chosenColumn(session, "heat", flags.heat);
    const overlay = heat ?? profile?.columns[0] ?? (target ? "target" : undefined);
    const graph = chosenGraph(session, flags.graph) ?? 0;
    if (isReport) await writeReport([model], flags, reportAttributes(request, graph));
    else await write(output, svgPieces(session.renderer, { ...request, graph, overlay }), inputs);
    if (profile) console.error(profileText(profile).trim());
    if (target) console.error(targetText(target).trim());
    printWarnings(session);
  },
});
