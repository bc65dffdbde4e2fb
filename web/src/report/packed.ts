// A model as a report holds it: one line of JSON that describes its files, then the parts of those
// files that were kept. Only the viewer in the same report reads it, so it needs no version.
import type { ComparisonRow, ComparisonSummary, OpenOptions } from "#wasm/seam.js";
import type { ByteSource, ModelFile } from "../core/files.ts";
import type { Core } from "../core/module.ts";
import { Session } from "../core/session.ts";
import { holds, indexAfter, lengthOf, type Span } from "./spans.ts";

export interface PackedFile {
  /** As the model asks for it. The model's own file has "". */
  path: string;
  size: number;
  kept: Span[];
  /** Reads of small constants that reach into the weights beside them, whose bytes they ignore. */
  wideReads: Span[];
}

export interface Manifest {
  name: string;
  format: string;
  options: OpenOptions;
  hasWeights: boolean;
  files: PackedFile[];
  /** The companions that were there but could not be used, with the reasons. */
  obstacles: [path: string, reason: string][];
  /** What the reader found by listing the model's folder. */
  names: string[];
  /** Of the left model, where the weights that it stands on are left out. */
  comparison?: { summary: ComparisonSummary; rows: ComparisonRow[] };
}

export interface PackedModel {
  manifest: Manifest;
  /** The kept bytes of all files, in order. */
  bytes: Uint8Array<ArrayBuffer>;
}

export function encodePacked({ manifest, bytes }: PackedModel): Blob {
  return new Blob([JSON.stringify(manifest), "\n", bytes]);
}

export function decodePacked(all: Uint8Array<ArrayBuffer>): PackedModel {
  const lineEnd = all.indexOf("\n".charCodeAt(0));
  const manifest = JSON.parse(new TextDecoder().decode(all.subarray(0, lineEnd)));
  return { manifest, bytes: all.subarray(lineEnd + 1) };
}

/**
 * Readers fetch whole blocks, so while the model opens, what was left out reads as zeros. pack.ts
 * has made sure that this gives the same model. From then on, such a read fails.
 */
class PartialSource implements ByteSource {
  readonly size: number;
  readonly isExact: boolean;
  isOpening = true;
  readonly #kept: Span[];
  readonly #pieces: Uint8Array[] = [];
  readonly #wideReads: Set<string>;

  constructor({ size, kept, wideReads }: PackedFile, bytes: Uint8Array) {
    this.size = size;
    this.isExact = lengthOf(kept) < size;
    this.#kept = kept;
    this.#wideReads = new Set(wideReads.map(String));
    let position = 0;
    for (const [start, end] of kept) {
      this.#pieces.push(bytes.subarray(position, position + end - start));
      position += end - start;
    }
  }

  read(offset: number, into: Uint8Array): void {
    const wanted: Span = [offset, offset + into.length];
    if (!holds(this.#kept, wanted)) {
      if (!this.isOpening && !this.#wideReads.has(String(wanted))) {
        throw new Error("it was left out of this report");
      }
      into.fill(0);
    }
    for (let index = indexAfter(this.#kept, offset); ; index++) {
      const start = this.#kept[index]?.[0] ?? wanted[1];
      const piece = this.#pieces[index];
      if (!piece || start >= wanted[1]) return;
      const part = piece.subarray(Math.max(0, offset - start), wanted[1] - start);
      into.set(part, Math.max(0, start - offset));
    }
  }
}

/** The core must have the format's part. The caller then marks the weights that are left out. */
export function openPacked(core: Core, { manifest, bytes }: PackedModel, options: OpenOptions) {
  const sources = new Map<string, PartialSource>();
  let rest = bytes;
  for (const file of manifest.files) {
    sources.set(file.path, new PartialSource(file, rest));
    rest = rest.subarray(lengthOf(file.kept));
  }
  const obstacles = new Map(manifest.obstacles);
  const file: ModelFile = {
    name: manifest.name,
    bytes: sources.get("") as PartialSource,
    folder: {
      open(path) {
        if (obstacles.has(path)) throw new Error(obstacles.get(path));
        return sources.get(path);
      },
      names: () => manifest.names,
    },
  };
  const session = new Session(core, file, options);
  for (const source of sources.values()) source.isOpening = false;
  return session;
}
