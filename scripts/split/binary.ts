// The little of WebAssembly's binary format that splitting reads and writes.

export const SECTION = {
  custom: 0,
  import: 2,
  export: 7,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
};
export const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0");
const I32_CONST = 0x41;
const END = 0x0b;

export class Reader {
  readonly bytes: Uint8Array;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get atEnd(): boolean {
    return this.position >= this.bytes.length;
  }

  /** An unsigned LEB128 number. A signed one that is not negative reads the same. */
  number(): number {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.bytes[this.position++] as number;
      value += (byte % 128) * weight;
      if (byte < 128) return value;
    }
  }

  /** A length, and so many bytes. */
  sized(): Uint8Array {
    const size = this.number();
    this.position += size;
    return this.bytes.subarray(this.position - size, this.position);
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }

  list<Item>(readItem: () => Item): Item[] {
    return Array.from({ length: this.number() }, readItem);
  }

  /** The start of an active segment of the first table or memory. */
  segmentOffset(): number {
    const [flags, opcode, offset, end] = [
      this.number(),
      this.number(),
      this.number(),
      this.number(),
    ];
    if (flags !== 0 || opcode !== I32_CONST || end !== END) throw new Error("unexpected segment");
    return offset;
  }
}

export interface Section {
  id: number;
  /** Of a custom section, whose content leaves the name out. */
  name?: string;
  content: Uint8Array;
}

export function readSections(module: Uint8Array): Section[] {
  const reader = new Reader(module.subarray(EMPTY_MODULE.length));
  const sections: Section[] = [];
  while (!reader.atEnd) {
    const id = reader.number();
    const body = new Reader(reader.sized());
    const name = id === SECTION.custom ? body.name() : undefined;
    sections.push({ id, name, content: body.bytes.subarray(body.position) });
  }
  return sections;
}

/** By id, or by name for a custom one. */
export function sectionReader(sections: Section[], key: number | string): Reader {
  const section = sections.find(({ id, name }) => (name ?? id) === key);
  if (!section) throw new Error(`the module has no section ${key}`);
  return new Reader(section.content);
}

/** The same bytes serve as signed and as unsigned LEB128. */
function number(value: number): Uint8Array {
  const bytes: number[] = [];
  for (; value >= 64; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  return Uint8Array.of(...bytes, value);
}

const sized = (bytes: Uint8Array) => Buffer.concat([number(bytes.length), bytes]);

/** Segments that start at an offset: of functions for a table, or of bytes for a memory. */
export type Segments<Item> = Map<number, Item>;

function segmentsContent<Item>(segments: Segments<Item>, encode: (item: Item) => Uint8Array) {
  const encoded = [...segments].flatMap(([offset, item]) => [
    Uint8Array.of(0, I32_CONST),
    number(offset),
    Uint8Array.of(END),
    encode(item),
  ]);
  return Buffer.concat([number(segments.size), ...encoded]);
}

/** The function in each slot of the table. */
export function readTable(sections: Section[]): Map<number, number> {
  const reader = sectionReader(sections, SECTION.element);
  const slots = reader.list(() => {
    const start = reader.segmentOffset();
    return reader
      .list(() => reader.number())
      .map((index, place) => [start + place, index] as const);
  });
  return new Map(slots.flat());
}

/** Joins neighbours into runs, by where each run starts. */
function runs(items: Map<number, number>): Segments<number[]> {
  const segments: Segments<number[]> = new Map();
  let run: number[] = [];
  for (const [place, item] of [...items].sort(([left], [right]) => left - right)) {
    if (!items.has(place - 1)) {
      run = [];
      segments.set(place, run);
    }
    run.push(item);
  }
  return segments;
}

/** The module, with these functions in its table, these bytes in its memory, and no custom sections. */
export function withContents(
  module: Uint8Array,
  table: Map<number, number>,
  memory: Map<number, number>,
): Uint8Array {
  const elements = segmentsContent(runs(table), (run) =>
    Buffer.concat([run.length, ...run].map(number)),
  );
  const data = segmentsContent(runs(memory), (run) => sized(Uint8Array.from(run)));
  const dropped = [SECTION.data, SECTION.dataCount, SECTION.custom];
  const encoded = readSections(module).flatMap(({ id, content }) => {
    if (dropped.includes(id)) return [];
    if (id === SECTION.element) return [number(id), sized(elements)];
    if (id === SECTION.code) return [number(id), sized(content), number(SECTION.data), sized(data)];
    return [number(id), sized(content)];
  });
  return Buffer.concat([EMPTY_MODULE, ...encoded]);
}

/** The module, with new entries in one section, and no custom sections. */
function withSection(
  module: Uint8Array,
  changed: number,
  entriesFor: (old: Reader) => Uint8Array[],
): Uint8Array {
  const encoded = readSections(module).flatMap(({ id, content }) => {
    if (id === SECTION.custom) return [];
    if (id !== changed) return [number(id), sized(content)];
    const entries = entriesFor(new Reader(content));
    return [number(id), sized(Buffer.concat([number(entries.length), ...entries]))];
  });
  return Buffer.concat([EMPTY_MODULE, ...encoded]);
}

/** The module, without these exports, and with no custom sections. */
export function withoutExports(module: Uint8Array, unwanted: string[]): Uint8Array {
  return withSection(module, SECTION.export, (reader) => {
    const kept = reader
      .list(() => ({ name: reader.name(), kind: reader.number(), index: reader.number() }))
      .filter(({ name }) => !unwanted.includes(name));
    return kept.map(({ name, kind, index }) =>
      Buffer.concat([sized(Buffer.from(name)), number(kind), number(index)]),
    );
  });
}

export function withCustomSections(
  module: Uint8Array,
  sections: Record<string, Uint8Array>,
): Uint8Array {
  const encoded = Object.entries(sections).flatMap(([name, content]) => [
    number(SECTION.custom),
    sized(Buffer.concat([sized(Buffer.from(name)), content])),
  ]);
  return Buffer.concat([module, ...encoded]);
}

/** Names the functions from the index `first` on. */
export function withFunctionNames(module: Uint8Array, first: number, names: string[]): Uint8Array {
  const entries = names.flatMap((name, place) => [number(first + place), sized(Buffer.from(name))]);
  const subsection = [number(1), sized(Buffer.concat([number(names.length), ...entries]))];
  return withCustomSections(module, { name: Buffer.concat(subsection) });
}

/** The module, with the body of each function changed, and no custom sections. */
export function withBodies(
  module: Uint8Array,
  change: (body: Uint8Array) => Uint8Array,
): Uint8Array {
  return withSection(module, SECTION.code, (reader) =>
    reader.list(() => sized(change(reader.sized()))),
  );
}
