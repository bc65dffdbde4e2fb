// Writing a command's result.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { UsageError } from "./command.ts";
import { fileError } from "./disk.ts";

type Piece = string | Uint8Array;
type Pieces = Iterable<Piece> | AsyncIterable<Piece>;

export const outputOption = { output: { type: "string", short: "o" } } as const;

export function requiredOutput(command: string, output: string | undefined): string {
  if (!output) throw new UsageError(`${command} needs -o and the file to write.`);
  return output;
}

/** Spells out control characters, so that text from a model can't act on a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

function isSameFile(status: fs.Stats, other: string): boolean {
  if (!fs.existsSync(other)) return false;
  const { dev, ino } = fs.statSync(other);
  return status.dev === dev && status.ino === ino;
}

/** A temporary file that takes the target's place once it is whole. A signal removes it. */
class Draft {
  static readonly #signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  readonly #path: string;
  readonly #descriptor: number;
  readonly #interrupted = (signal: NodeJS.Signals) => {
    this.close();
    process.kill(process.pid, signal);
  };

  /** `mode` is that of the file to be replaced. */
  constructor(
    readonly target: string,
    mode?: number,
  ) {
    this.#path = path.join(path.dirname(target), `.netloupe-${randomUUID()}.tmp`);
    for (const signal of Draft.#signals) process.on(signal, this.#interrupted);
    this.#descriptor = fs.openSync(this.#path, "wx", mode);
    if (mode !== undefined) fs.fchmodSync(this.#descriptor, mode);
  }

  append(piece: Piece): void {
    fs.writeFileSync(this.#descriptor, piece);
  }

  replaceTarget(): void {
    fs.renameSync(this.#path, this.target);
  }

  close(): void {
    fs.closeSync(this.#descriptor);
    fs.rmSync(this.#path, { force: true });
    for (const signal of Draft.#signals) process.off(signal, this.#interrupted);
  }
}

/** The file appears whole or not at all. */
async function replaceFile(target: string, pieces: Pieces, mode?: number): Promise<void> {
  // The long work, such as a layout, comes before the first piece. Until then there is no draft and
  // no signal handler, so Ctrl+C acts at once. Afterwards the handler gets a turn after each piece.
  let draft: Draft | undefined;
  try {
    for await (const piece of pieces) {
      if (piece.length === 0) continue;
      draft ??= new Draft(target, mode);
      draft.append(piece);
      await setImmediate();
    }
    draft ??= new Draft(target, mode);
    draft.replaceTarget();
  } finally {
    draft?.close();
  }
}

async function writeFile(file: string, pieces: Pieces, inputs: string[]): Promise<void> {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  if (!existing) return replaceFile(file, pieces);
  if (inputs.some((input) => isSameFile(existing, input))) {
    throw new UsageError(`${file} is an input, and will not be overwritten.`);
  }
  // A device or a pipe can't be replaced.
  if (!existing.isFile()) return pipeline(Readable.from(pieces), fs.createWriteStream(file));
  // Renaming asks only the folder's permission, so the file's own is checked here.
  if ((existing.mode & 0o222) === 0) throw new Error(`${file}: the file is read-only`);
  fs.accessSync(file, fs.constants.W_OK);
  return replaceFile(fs.realpathSync(file), pieces, existing.mode & 0o777);
}

/** Writes to a file other than the inputs, or to standard output if none is named. */
export async function write(file: string | undefined, pieces: Pieces, inputs: string[]) {
  const isStandardOutput = file === undefined || file === "-";
  try {
    if (isStandardOutput) await pipeline(Readable.from(pieces), process.stdout, { end: false });
    else await writeFile(file, pieces, inputs);
  } catch (error) {
    const isSystems = error instanceof Error && "errno" in error;
    throw isSystems ? fileError(isStandardOutput ? "standard output" : file, error) : error;
  }
}
