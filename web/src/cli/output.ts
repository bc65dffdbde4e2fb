import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { UsageError } from "./call.ts";
import { fileError } from "./disk.ts";

type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string>;

/** Spells out control characters, so that text from a model can't act on a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function isSameFile(status: fs.Stats, other: string): boolean {
  const { dev, ino } = fs.statSync(other);
  return status.dev === dev && status.ino === ino;
}

/** The file appears whole or not at all. */
async function replaceFile(target: string, pieces: Pieces): Promise<void> {
  const draft = path.join(path.dirname(target), `.netloupe-${randomUUID()}.tmp`);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const interrupted = (signal: NodeJS.Signals) => {
    fs.rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of signals) process.once(signal, interrupted);
  try {
    const fd = fs.openSync(draft, "wx");
    await pipeline(Readable.from(pieces), fs.createWriteStream(draft, { fd }));
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
    for (const signal of signals) process.off(signal, interrupted);
  }
}

/** Writes to a file other than the inputs, or to standard output if none is named. */
export async function write(file: string | undefined, pieces: Pieces, inputs: string[]) {
  if (file === undefined || file === "-") {
    return pipeline(Readable.from(pieces), process.stdout, { end: false });
  }
  try {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (!existing) return await replaceFile(file, pieces);
    if (inputs.some((input) => isSameFile(existing, input))) {
      throw new UsageError(`${file} is an input, and will not be overwritten.`);
    }
    if (existing.isFile()) return await replaceFile(fs.realpathSync(file), pieces);
    // A device or a pipe can't be replaced.
    await pipeline(Readable.from(pieces), fs.createWriteStream(file));
  } catch (error) {
    throw error instanceof Error && "errno" in error ? fileError(file, error) : error;
  }
}
