// The TFLite models in a LiteRT-LM bundle, read in place. After 32 bytes of signature, version and
// size comes a flatbuffer that lists its sections.
// https://github.com/google-ai-edge/LiteRT-LM/tree/main/schema/core
import { type ByteSource, readBytes } from "../files.ts";
import { damaged, type Entry, partOf, viewOf } from "./entry.ts";

const HEADER_START = 32;
const LONGEST_HEADER = 2 ** 18;
const MODEL_SECTION = 3;
const WEIGHTS_SECTION = 7;

/** A table of a flatbuffer, whose fields go by number. A bad offset throws a RangeError. */
class Table {
  constructor(
    readonly view: DataView,
    readonly start: number,
  ) {}

  byte(field: number): number {
    const place = this.#place(field);
    return place ? this.view.getUint8(place) : 0;
  }

  long(field: number): number {
    const place = this.#place(field);
    return place ? Number(this.view.getBigUint64(place, true)) : 0;
  }

  table(field: number): Table | undefined {
    const place = this.#place(field);
    return place ? new Table(this.view, this.#follow(place)) : undefined;
  }

  tables(field: number): Table[] {
    const { start, length } = this.#vector(field);
    return Array.from({ length }, (_, at) => new Table(this.view, this.#follow(start + 4 * at)));
  }

  text(field: number): string {
    const { start, length } = this.#vector(field);
    return new TextDecoder().decode(new Uint8Array(this.view.buffer, start, length));
  }

  #place(field: number): number {
    const vtable = this.start - this.view.getInt32(this.start, true);
    const slot = 4 + 2 * field;
    if (slot >= this.view.getUint16(vtable, true)) return 0;
    const offset = this.view.getUint16(vtable + slot, true);
    return offset && this.start + offset;
  }

  #follow(place: number): number {
    return place + this.view.getUint32(place, true);
  }

  /** Nothing in a header is long, and the cap bounds the work that a crafted one can ask for. */
  #vector(field: number) {
    const place = this.#place(field);
    if (!place) return { start: 0, length: 0 };
    const vector = this.#follow(place);
    return { start: vector + 4, length: Math.min(256, this.view.getUint32(vector, true)) };
  }
}

function readSection(bundle: ByteSource, section: Table, index: number) {
  const role = section.tables(0).find((item) => item.text(0) === "model_type");
  const name = role?.table(2)?.text(0) || `section_${index}`;
  const [begin, end] = [section.long(1), section.long(2)];
  return { name, type: section.byte(3), bytes: partOf(bundle, begin, end - begin, name) };
}

function readSections(bundle: ByteSource) {
  try {
    const header = viewOf(readBytes(bundle, HEADER_START, LONGEST_HEADER));
    const sections = new Table(header, header.getUint32(0, true)).table(1)?.tables(0) ?? [];
    return sections.map((section, index) => readSection(bundle, section, index));
  } catch (error) {
    throw error instanceof RangeError ? damaged("its header is damaged or cut short") : error;
  }
}

export function unbundle(bundle: ByteSource): Entry[] {
  const sections = readSections(bundle);
  const models = sections.filter(({ type }) => type === MODEL_SECTION);
  return models.map(({ name, bytes }, index) => {
    const weights = sections.find((other) => other.type === WEIGHTS_SECTION && other.name === name);
    const isFirst = models.findIndex((model) => model.name === name) === index;
    return {
      path: isFirst ? `${name}.tflite` : `${name}_${index}.tflite`,
      bytes,
      // The runtime gives the section this name, by which the model's buffers refer to it.
      folder: { open: (path) => (path === "tflite_weights" ? weights?.bytes : undefined) },
    };
  });
}
