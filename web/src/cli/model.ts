// Opening the model that a command is given, and the options that say how.
import fs from "node:fs";
import { BUNDLE_NAME } from "../core/choose.ts";
import { openFiles } from "../core/load.ts";
import type { Session } from "../core/session.ts";
import type { InputSizes } from "../core/types.ts";
import { type Flags, UsageError } from "./command.ts";
import { type DiskFile, filesAt, withName } from "./disk.ts";
import { printable } from "./output.ts";

export const readingOptions = {
  input: { type: "string", multiple: true },
  metadata: { type: "string", multiple: true },
  "no-stored-shapes": { type: "boolean" },
  entry: { type: "string" },
} as const;

export const graphOption = { graph: { type: "string" } } as const;

export const readingHelp = [
  "--input NAME=1,3,224,224   Set the size of an input, and infer the rest (repeatable)",
  "--metadata TABLE.json      Overlay an operator table of your own (repeatable)",
  "--no-stored-shapes         Infer shapes even where the file has them",
  "--entry PATH               Which model, where a folder or an archive holds several",
  "--graph NAME|INDEX         For render, layers and tensor: a graph other than the first",
];

export interface OpenModel {
  session: Session;
  /** The file on disk that is the model, or that holds it. */
  file: DiskFile;
  /** The model's path in that file, if that is an archive. */
  entry?: string;
  /** The model's files and the operator tables: what no output may replace. */
  inputs: string[];
}

function inputSizes(settings: string[] = []): InputSizes {
  return Object.fromEntries(
    settings.map((setting) => {
      const [, name, sizes] = setting.match(/^(.+)=\s*\[?(\d+(?:\s*[,x×]\s*\d+)*)\]?\s*$/) ?? [];
      if (!name || !sizes) {
        throw new UsageError(`--input is "${setting}", but must be like image=1,3,224,224.`);
      }
      return [name, sizes.split(/[,x×]/).map(Number)];
    }),
  );
}

export async function openModel(
  place: string,
  flags: Flags<typeof readingOptions>,
): Promise<OpenModel> {
  const inputs = inputSizes(flags.input);
  const tables = flags.metadata ?? [];
  const operators = tables.map((name) => ({
    name,
    json: withName(name, () => fs.readFileSync(name, "utf8")),
  }));
  const { session, model } = await openFiles(filesAt(place), {
    operators,
    inputs,
    storedShapes: !flags["no-stored-shapes"],
    entry: flags.entry,
    // A bundle is given as one model, so it opens, on its first part.
    ask: !BUNDLE_NAME.test(place),
  });
  if (flags.entry === undefined && model.entries.length > 1) {
    const others = printable(model.entries.slice(1).join(", "));
    console.error(`note: opened ${printable(model.name)}. --entry opens the others: ${others}`);
  }
  const file = model.origin as DiskFile;
  const { modelFile, found } = file.folder;
  return { session, file, entry: model.entry, inputs: [modelFile, ...found.values(), ...tables] };
}

export function chosenGraph(session: Session, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const { graphs } = session.model();
  const graph =
    graphs.find(({ name }) => name === given) ?? graphs.find(({ id }) => `${id}` === given);
  if (graph) return graph.id;
  throw new UsageError(`the model has no graph "${given}". "netloupe inspect" lists its graphs.`);
}

export function printWarnings(session: Session): void {
  for (const warning of session.model().warnings) console.error(`warning: ${printable(warning)}`);
}
