// The files in a zip. The core reads its directory. Nothing of an entry is read until it is needed,
// and a stored one stays in place.
import type { ZipEntry } from "#wasm/seam.js";
import { ModelError, messageOf, translatingErrors } from "../errors.ts";
import {
  type ByteSource,
  type GivenFile,
  headOf,
  hostSource,
  memorySource,
  readBytes,
} from "../files.ts";
import type { Core } from "../module.ts";
import { crc32, inflate } from "../zlib.ts";
import { type Allowance, damaged, type Entry, partOf, viewOf } from "./entry.ts";

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_SIZE = 30;
const CHECK_STEP = 4 * 2 ** 20;
/** A larger stored entry is checked only before its weights are saved, to keep opening quick. */
const LARGEST_CHECKED_AT_ONCE = 32 * 2 ** 20;

function listEntries(core: Core, archive: ByteSource): ZipEntry[] {
  try {
    return JSON.parse(translatingErrors(core, () => core.listZip(hostSource(archive))));
  } catch (error) {
    throw error instanceof ModelError ? damaged(messageOf(error)) : error;
  }
}

class EntrySource implements ByteSource {
  readonly size: number;
  #content: ByteSource | undefined;
  #isChecked = false;
  /** Kept, since finding it again would mean unpacking again. */
  #damage: Error | undefined;

  constructor(
    readonly archive: ByteSource,
    readonly entry: ZipEntry,
    readonly allowance: Allowance,
  ) {
    this.size = entry.size;
  }

  read(offset: number, into: Uint8Array): void {
    if (this.entry.method !== STORED || this.size <= LARGEST_CHECKED_AT_ONCE) this.verify();
    this.#open().read(offset, into);
  }

  verify(): void {
    const content = this.#open();
    if (this.#isChecked) return;
    const buffer = new Uint8Array(Math.min(CHECK_STEP, this.size));
    let crc = 0;
    for (let offset = 0; offset < this.size; offset += CHECK_STEP) {
      const piece = buffer.subarray(0, this.size - offset);
      content.read(offset, piece);
      crc = crc32(crc, piece);
    }
    if (crc !== this.entry.crc) throw this.#refuse("is damaged: its checksum is wrong");
    this.#isChecked = true;
  }

  #open(): ByteSource {
    if (this.#damage) throw this.#damage;
    this.#content ??= this.entry.method === STORED ? this.#packed(this.size) : this.#inflated();
    return this.#content;
  }

  #packed(size: number): ByteSource {
    const { name, encrypted, headerOffset } = this.entry;
    if (encrypted) throw this.#refuse("needs a password. Unpack it first");
    const header = partOf(this.archive, headerOffset, LOCAL_HEADER_SIZE, name);
    if (headOf(header, 4) !== "PK\x03\x04") throw this.#refuse("has a damaged header");
    // The local header has extra fields of its own, so only it tells where the data starts.
    const lengths = viewOf(readBytes(header, 26, 4));
    const skipped = LOCAL_HEADER_SIZE + lengths.getUint16(0, true) + lengths.getUint16(2, true);
    return partOf(this.archive, headerOffset + skipped, size, name);
  }

  #inflated(): ByteSource {
    if (this.entry.method !== DEFLATED) {
      throw this.#refuse("is compressed in a way that netloupe can't undo. Unpack it first");
    }
    this.allowance.spend(Math.max(this.size, this.entry.packedSize));
    const bytes = new Uint8Array(this.size);
    const packed = readBytes(this.#packed(this.entry.packedSize));
    if (!inflate(packed, bytes)) throw this.#refuse("is damaged");
    return memorySource(bytes);
  }

  #refuse(cause: string): Error {
    this.#damage = new ModelError(`the zip's entry "${this.entry.name}" ${cause}`);
    return this.#damage;
  }
}

export function unzip(core: Core, archive: GivenFile, allowance: Allowance): Entry[] {
  return listEntries(core, archive.bytes).map((entry) => {
    const bytes = new EntrySource(archive.bytes, entry, allowance);
    return { path: entry.name, bytes, verify: archive.isRemote ? undefined : () => bytes.verify() };
  });
}
