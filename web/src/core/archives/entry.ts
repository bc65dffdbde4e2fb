// What the readers of archives share: their entries, and the limit on unpacking them.
import type { ByteSource, GivenFile } from "../files.ts";

/** A file in an archive. Its path counts from the archive's root. */
export type Entry = Pick<GivenFile, "path" | "bytes" | "folder" | "verify">;

const MEBIBYTE = 2 ** 20;

/** Counts unpacked bytes against a limit that is in proportion to the files that were given. */
export class Allowance {
  readonly #limit: number;
  #spent = 0;

  constructor(givenBytes: number) {
    this.#limit = Math.min(2047 * MEBIBYTE, 256 * MEBIBYTE + 100 * givenBytes);
  }

  spend(bytes: number): void {
    this.#spent += bytes;
    if (this.#spent <= this.#limit) return;
    const limit = `${Math.floor(this.#limit / MEBIBYTE)} MiB`;
    throw new Error(`it unpacks past netloupe's limit of ${limit}. Unpack it first`);
  }
}

export function damaged(cause: string): Error {
  return new Error(`it can't be unpacked: ${cause}`);
}

/** A stretch of a file, read in place. */
export function partOf(source: ByteSource, start: number, size: number, name: string): ByteSource {
  if (!(start >= 0 && size >= 0 && start + size <= source.size)) {
    throw damaged(`"${name}" goes past its end. The file may be cut short`);
  }
  return { size, read: (offset, into) => source.read(start + offset, into) };
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
