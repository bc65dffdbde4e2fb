// A model's files, which note what is read of them.
import { messageOf } from "../core/errors.ts";
import { type ByteSource, type Folder, type ModelFile, readBytes } from "../core/files.ts";
import type { Span } from "./spans.ts";

const PAGE_SIZE = 2 ** 14;
const MOST_PAGES = 1024;

export class RecordingSource implements ByteSource {
  readonly size: number;
  readonly isExact = true;
  readonly reads: Span[] = [];
  /** The core's cache is out of the way, and a read of a disk or a Blob is slow. */
  readonly #pages = new Map<number, Uint8Array>();

  constructor(readonly original: ByteSource) {
    this.size = original.size;
  }

  read(offset: number, into: Uint8Array): void {
    this.reads.push([offset, offset + into.length]);
    const skipped = offset % PAGE_SIZE;
    if (skipped + into.length > PAGE_SIZE) this.original.read(offset, into);
    else into.set(this.#page(offset - skipped).subarray(skipped, skipped + into.length));
  }

  #page(start: number): Uint8Array {
    if (this.#pages.size > MOST_PAGES) this.#pages.clear();
    const page = this.#pages.get(start) ?? readBytes(this.original, start, PAGE_SIZE);
    this.#pages.set(start, page);
    return page;
  }
}

export class Recording implements ModelFile, Folder {
  readonly name: string;
  readonly bytes: RecordingSource;
  readonly folder = this;
  /** By path, with "" for the model's own file. */
  readonly sources = new Map<string, RecordingSource>();
  readonly obstacles = new Map<string, string>();
  readonly #folder: Folder | undefined;

  constructor({ name, bytes, folder }: ModelFile) {
    this.name = name;
    this.bytes = new RecordingSource(bytes);
    this.sources.set("", this.bytes);
    this.#folder = folder;
  }

  open(path: string): ByteSource | undefined {
    try {
      const found = this.sources.has(path) ? undefined : this.#folder?.open(path);
      if (found) this.sources.set(path, new RecordingSource(found));
      return this.sources.get(path);
    } catch (error) {
      this.obstacles.set(path, messageOf(error));
      throw error;
    }
  }

  names(): string[] {
    return this.#folder?.names?.() ?? [];
  }

  /** The names of other files in the folder are nobody's business. */
  namesInUse(): string[] {
    return this.names().filter((name) => this.sources.has(name) || this.obstacles.has(name));
  }
}
