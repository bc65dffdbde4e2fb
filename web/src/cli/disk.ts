// Opening a model from the disk.
import fs from "node:fs";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "../core/errors.ts";
import { type ByteSource, memorySource } from "../core/files.ts";
import { openFiles } from "../core/load.ts";
import type { Session } from "../core/session.ts";
import { type Call, inputSizes } from "./call.ts";

export interface OpenModel {
  session: Session;
  /** Every file that was read, by its path from the model's folder. */
  files: Map<string, string>;
  /** Those and the operator tables: what no output may replace. */
  inputs: string[];
}

/** "model.onnx: no such file or directory" */
export function fileError(file: string, error: unknown): Error {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  return new Error(`${file}: ${known?.[1] ?? messageOf(error)}`);
}

function diskSource(file: string): ByteSource {
  const status = fs.statSync(file);
  if (status.isDirectory()) throw new Error("this is a folder. Name the model's file in it");
  if (!status.isFile()) return memorySource(fs.readFileSync(file));
  fs.accessSync(file, fs.constants.R_OK);
  return {
    size: status.size,
    // A model can have more companions than a process may keep open.
    read(offset, into) {
      const descriptor = fs.openSync(file, "r");
      try {
        const count = fs.readSync(descriptor, into, 0, into.length, offset);
        if (count < into.length) throw new Error("the file has become shorter");
      } finally {
        fs.closeSync(descriptor);
      }
    },
  };
}

/** The real path of a regular file in or below the folder, which no link may lead out of. */
function confined(folder: string, relative: string): string | undefined {
  const wanted = path.join(folder, relative);
  const name = path.basename(wanted).toLowerCase();
  const spelled = fs.existsSync(wanted)
    ? path.basename(wanted)
    : fs.readdirSync(path.dirname(wanted)).find((entry) => entry.toLowerCase() === name);
  if (!spelled) return undefined;
  const real = fs.realpathSync(path.join(path.dirname(wanted), spelled));
  const isInside = real.startsWith(path.join(fs.realpathSync(folder), path.sep));
  return isInside && fs.statSync(real).isFile() ? real : undefined;
}

function withName<Result>(file: string, read: (file: string) => Result): Result {
  try {
    return read(file);
  } catch (error) {
    throw fileError(file, error);
  }
}

export async function openModel({ path: file, flags }: Call): Promise<OpenModel> {
  const inputs = inputSizes(flags.input);
  const tables = flags.metadata ?? [];
  const operators = tables.map((name) => ({
    name,
    json: withName(name, () => fs.readFileSync(name, "utf8")),
  }));

  const files = new Map([[path.basename(file), file]]);
  const neighbour = (relative: string) => {
    try {
      const real = confined(path.dirname(file), relative);
      if (!real) return undefined;
      const source = diskSource(real);
      files.set(relative, real);
      return source;
    } catch {
      // The model warns that the file is missing.
      return undefined;
    }
  };

  const given = { path: path.basename(file), bytes: withName(file, diskSource), neighbour };
  const storedShapes = !flags["no-stored-shapes"];
  const session = await openFiles([given], {
    operators,
    inputs,
    storedShapes,
  });
  return { session, files, inputs: [...files.values(), ...tables] };
}
