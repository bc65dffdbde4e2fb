// Packs open models for a report. Without weights, a file keeps only the bytes that opening it
// reads, less those in which the core says that weights lie. That works alike for every format.
import type { OpenOptions, WeightPlace } from "#wasm/seam.js";
import { ModelError } from "../core/errors.ts";
import { Session } from "../core/session.ts";
import { byteSize } from "../viewer/format.ts";
import { encodePacked, type Manifest, openPacked, type PackedModel } from "./packed.ts";
import { Recording } from "./recording.ts";
import { holds, indexAfter, lengthOf, merged, type Span, without } from "./spans.ts";

/** A browser has to hold the whole page in memory, several times over. */
const MOST_BYTES = 500e6;

export interface PackedModels {
  /** The model, and perhaps the one that it is compared with. */
  models: { name: string; blob: Blob }[];
  hasWeights: boolean;
  /** Of constants that stay although weights are left out, because opening the model reads them. */
  stayingBytes: number;
}

export interface Side {
  session: Session;
  options: OpenOptions;
}

function vocabularyOf({ document }: Session): string {
  try {
    return JSON.stringify(document.findTokens("", 0, 100));
  } catch (error) {
    if (error instanceof ModelError) return error.message;
    throw error;
  }
}

/** Finds a tensor that lies in an entry of a zip, by where the file is read when it is touched. */
function traced(place: WeightPlace, session: Session, { sources }: Recording): WeightPlace {
  if (place.file !== null || place.value === null) return place;
  const files = [...sources];
  const counts = files.map(([, { reads }]) => reads.length);
  session.document.touchWeight(place.graph, place.value);
  for (const [index, [file, { reads }]] of files.entries()) {
    const read = reads.splice(counts[index] ?? 0).at(-1);
    if (!read) continue;
    const [offset, end] = read;
    // A compressed entry is read whole.
    return { ...place, file, offset, size: end - offset > 1 ? end - offset : place.size };
  }
  return place;
}

/** All that the viewer can tell of a model, apart from the values of its weights. */
function describe(session: Session): string[] {
  const decoder = new TextDecoder();
  return [
    JSON.stringify(session.model()),
    session.document.smallConstantsText(),
    vocabularyOf(session),
    ...Array.from(session.run({ kind: "json" }), (piece) => decoder.decode(piece)),
  ];
}

/** One file, with all that was read of it. */
interface Reading {
  path: string;
  size: number;
  reads: Span[];
  /** The reads that came after opening. */
  laterReads: Span[];
  weights: Span[];
}

/**
 * The reads that meant to get a weight, as a scale is got. The others only passed by: a block that
 * has a field's head in it, or a search for a signature.
 */
function readsOfWeights({ reads, weights }: Reading): Span[] {
  const all = merged(weights);
  const inside = reads.filter((read) => holds(all, read));
  const starts = new Set(inside.map(([start]) => start));
  const begun = merged(weights.filter(([start]) => starts.has(start)));
  return inside.filter(([start]) => (begun[indexAfter(begun, start)]?.[0] ?? Infinity) <= start);
}

/** What to keep of a file, from the least to the most. The first that gives the same model wins. */
const SELECTIONS: ((reading: Reading) => Span[])[] = [
  (reading) =>
    merged([
      ...without(merged(reading.reads), merged(reading.weights)),
      ...readsOfWeights(reading),
    ]),
  ({ reads }) => merged(reads),
];

class Packer {
  readonly #side: Side;
  readonly #recording: Recording;
  readonly #readings: Reading[];
  readonly #description: string[];
  readonly #places: WeightPlace[];

  constructor(side: Side) {
    const { core, file } = side.session.origin;
    this.#side = side;
    this.#recording = new Recording(file);
    const session = new Session(core, this.#recording, side.options);
    try {
      const sources = [...this.#recording.sources];
      const readsAtOpening = sources.map(([, { reads }]) => reads.length);
      this.#description = describe(session);
      this.#places = session.document
        .locateWeights()
        .map((place) => traced(place, session, this.#recording));
      const placesByFile = new Map(sources.map(([path]): [string, Span[]] => [path, []]));
      for (const { file: path, offset, size } of this.#places) {
        if (path !== null) placesByFile.get(path)?.push([offset, offset + size]);
      }
      this.#readings = sources.map(([path, { size, reads }], index) => ({
        path,
        size,
        reads,
        laterReads: reads.slice(readsAtOpening[index]),
        weights: placesByFile.get(path) ?? [],
      }));
    } finally {
      session.close();
    }
  }

  withWeights(): PackedModel {
    const { session } = this.#side;
    session.origin.file.verify?.();
    const used = new Set(["", ...session.model().companions.map(({ path }) => path)]);
    return this.#pack(true, ({ path, size }) => merged(used.has(path) ? [[0, size]] : []));
  }

  withoutWeights(): { packed: PackedModel; stayingBytes: number } {
    for (const select of SELECTIONS) {
      const packed = this.#pack(false, select);
      const stayingBytes = this.#try(packed);
      if (stayingBytes !== undefined) return { packed, stayingBytes };
    }
    throw new ModelError(`${this.#recording.name} can't be shown without its weights.`);
  }

  #pack(hasWeights: boolean, select: (reading: Reading) => Span[]): PackedModel {
    const recording = this.#recording;
    const files = this.#readings.map((reading) => {
      const kept = select(reading);
      const wideReads = reading.laterReads.filter((read) => !holds(kept, read));
      return { path: reading.path, size: reading.size, kept, wideReads };
    });
    const length = lengthOf(files.flatMap(({ kept }) => kept));
    if (length > MOST_BYTES) {
      const hint = hasWeights ? " Leave the weights out." : "";
      throw new ModelError(
        `A report can hold ${byteSize(MOST_BYTES)} of a model, but ${recording.name} needs ${byteSize(length)}.${hint}`,
      );
    }
    const bytes = new Uint8Array(length);
    let position = 0;
    for (const { path, kept } of files) {
      for (const [start, end] of kept) {
        const place = bytes.subarray(position, position + end - start);
        recording.sources.get(path)?.original.read(start, place);
        position += end - start;
      }
    }
    const manifest: Manifest = {
      name: recording.name,
      format: this.#side.session.model().format,
      options: this.#side.options,
      hasWeights,
      files,
      obstacles: [...recording.obstacles],
      names: recording.namesInUse(),
    };
    return { manifest, bytes };
  }

  /** The bytes of weights that stay, or nothing if this no longer opens as the same model. */
  #try(packed: PackedModel): number | undefined {
    let session: Session | undefined;
    try {
      session = openPacked(this.#side.session.origin.core, packed, this.#side.options);
      const isSame = describe(session).every((piece, index) => piece === this.#description[index]);
      return isSame ? this.#stayingBytes(packed, session) : undefined;
    } catch (error) {
      if (error instanceof ModelError) return undefined;
      throw error;
    } finally {
      session?.close();
    }
  }

  #stayingBytes({ manifest }: PackedModel, session: Session): number {
    const inFiles = this.#readings.map(({ weights }, index) => {
      const all = merged(weights);
      return lengthOf(all) - lengthOf(without(all, manifest.files[index]?.kept ?? []));
    });
    const inMemory = this.#places
      .filter((place) => place.file === null && canBeRead(session, place))
      .map(({ size }) => size);
    return [...inFiles, ...inMemory].reduce((sum, bytes) => sum + bytes, 0);
  }
}

function canBeRead(session: Session, { graph, value }: WeightPlace): boolean {
  if (value === null) return true;
  try {
    session.elements(graph, value, { first: 0, rows: 1, columns: 1, stride: 1, dequantize: false });
    return true;
  } catch (error) {
    if (error instanceof ModelError) return false;
    throw error;
  }
}

function savedComparison({ document }: Session): Manifest["comparison"] {
  while (document.compareWeights() < 1);
  const summary = document.comparison();
  return { summary, rows: document.comparisonRows(0, summary.rows) };
}

/** With two sides, the first must be comparing itself with the second. */
export function packModels(sides: Side[], hasWeights: boolean): PackedModels {
  let stayingBytes = 0;
  const models = sides.map((side, index) => {
    const packer = new Packer(side);
    const result = hasWeights
      ? { packed: packer.withWeights(), stayingBytes: 0 }
      : packer.withoutWeights();
    const { manifest } = result.packed;
    stayingBytes += result.stayingBytes;
    if (!hasWeights && index < sides.length - 1)
      manifest.comparison = savedComparison(side.session);
    return { name: manifest.name, blob: encodePacked(result.packed) };
  });
  return { models, hasWeights, stayingBytes };
}
