import { MissingPart } from "./missing-part.ts";
import type { Core } from "./module.ts";

/** A model was refused, or a request made no sense. The message names the cause. */
export class ModelError extends Error {
  override name = "ModelError";
}

/** A folder or an archive holds several models, and the user must say which to open. */
export class ChoiceError extends ModelError {
  override name = "ChoiceError";
  /** Their paths, each of which can be given as `entry`. */
  readonly entries: string[];

  constructor(message: string, entries: string[]) {
    super(message);
    this.entries = entries;
  }
}

/** The core trapped or ran out of memory. Its instance must not be used again. */
export class CrashError extends Error {
  override name = "CrashError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns what WebAssembly throws into a ModelError or a CrashError. */
export function translatingErrors<Result>(core: Core, call: () => Result): Result {
  const stack = core.stackSave();
  try {
    return call();
  } catch (thrown) {
    // An exception that leaves WebAssembly doesn't give back its frames of the C++ stack.
    core.stackRestore(stack);
    if (thrown instanceof MissingPart) throw thrown;
    if (thrown instanceof Error && thrown.name === "ModelError") {
      throw new ModelError(thrown.message);
    }
    const cause = thrown instanceof Error ? thrown.message : "an unexpected exception";
    const crash = new CrashError(`netloupe's core stopped (${cause})`, { cause: thrown });
    core.onCrash?.(crash);
    throw crash;
  }
}
