// `-o report.html`, for the commands that write a report.
import fs from "node:fs";
import path from "node:path";
import { readBytes } from "../core/files.ts";
import { reportPieces, weightsNotice } from "../report/html.ts";
import { packModels } from "../report/pack.ts";
import type { AttributeTexts } from "../viewer/attributes.ts";
import { type Flags, UsageError } from "./command.ts";
import { fileBytes } from "./disk.ts";
import type { OpenModel } from "./model.ts";
import { write } from "./output.ts";

export const reportOption = { "embed-weights": { type: "boolean" } } as const;

export const reportHelp = [
  "-o REPORT.html             Write one page with the viewer in it, which opens offline",
  "--embed-weights            Put the weights in that page too",
];

type ReportFlags = Flags<typeof reportOption> & {
  output?: string;
  profile?: string;
  target?: string;
};

export function wantsReport(flags: ReportFlags): boolean {
  const isReport = /\.html?$/i.test(flags.output ?? "");
  if (flags["embed-weights"] && !isReport) {
    throw new UsageError("--embed-weights is for a report, as with -o report.html.");
  }
  return isReport;
}

function named(file: string | undefined) {
  if (file === undefined) return undefined;
  return { name: path.basename(file), blob: new Blob([readBytes(fileBytes(file))]) };
}

const readOwnFile = (name: string) => fs.openAsBlob(path.join(import.meta.dirname, name));

export async function writeReport(
  models: OpenModel[],
  flags: ReportFlags,
  attributes: AttributeTexts = {},
): Promise<void> {
  const sides = models.map(({ session }) => ({ session, options: session.origin.options }));
  const packed = packModels(sides, flags["embed-weights"] ?? false);
  const report = {
    ...packed,
    attributes,
    profile: named(flags.profile),
    target: named(flags.target),
  };
  const inputs = models.flatMap((model) => model.inputs);
  await write(flags.output, reportPieces(report, readOwnFile), inputs);
  if (!packed.hasWeights)
    console.error(`note: ${weightsNotice(packed)} --embed-weights adds them.`);
}
