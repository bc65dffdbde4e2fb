// Rewrites the reflection data of a .fbs so that it compresses to half the size.
//
// flatc lets tables share their vtables, so every table starts with a different distance. Here each
// table comes right after a vtable of its own, and what it refers to right after it. That is longer,
// but it repeats. Only the fields that src/formats/flat/ reads are kept.

/** What a table's fields hold, by id. A number is the size of a scalar. */
type Table = { [id: number]: number | Reference };
type Reference = "string" | { table: Table } | { vector: Table };

const TYPE: Table = { 0: 1, 1: 1, 2: 4 };
const FIELD: Table = { 0: "string", 1: { table: TYPE }, 3: 2, 4: 8, 5: 8, 6: 1, 11: 1 };
const OBJECT: Table = { 0: "string", 1: { vector: FIELD } };
const ENUM_VALUE: Table = { 0: "string", 1: 8, 3: { table: TYPE } };
const ENUM: Table = { 0: "string", 1: { vector: ENUM_VALUE } };
const SCHEMA: Table = { 0: { vector: OBJECT }, 1: { vector: ENUM }, 4: { table: OBJECT } };

const OFFSET_SIZE = 4;
const vtableEntry = (id: number) => 4 + 2 * id;

export function compressibleReflection(source: Buffer): Buffer {
  const copy = Buffer.alloc(4 * source.length);
  /** The root type is also one of the objects, and must stay the same table. */
  const copiedObjects = new Map<number, number>();
  let used = 0;

  function append(size: number, alignment: number): number {
    const place = Math.ceil(used / alignment) * alignment;
    used = place + size;
    return place;
  }

  function copyReference(from: number, to: number, kind: Reference): void {
    const position = from + source.readUInt32LE(from);
    copy.writeUInt32LE(copyTarget(position, kind) - to, to);
  }

  function copyTarget(position: number, kind: Reference): number {
    if (kind !== "string" && "table" in kind)
      return copiedObjects.get(position) ?? copyTable(position, kind.table);
    const length = source.readUInt32LE(position);
    const size = OFFSET_SIZE + (kind === "string" ? length + 1 : length * OFFSET_SIZE);
    const place = append(size, OFFSET_SIZE);
    source.copy(copy, place, position, position + size);
    for (let item = OFFSET_SIZE; kind !== "string" && item < size; item += OFFSET_SIZE)
      copyReference(position + item, place + item, { table: kind.vector });
    return place;
  }

  function storedFields(position: number, table: Table) {
    const vtable = position - source.readInt32LE(position);
    return Object.entries(table).flatMap(([id, kind]) => {
      const entry = vtableEntry(Number(id));
      const offset = entry < source.readUInt16LE(vtable) ? source.readUInt16LE(vtable + entry) : 0;
      return offset === 0 ? [] : [{ entry, kind, from: position + offset }];
    });
  }

  function copyTable(position: number, table: Table): number {
    const fields = storedFields(position, table);
    const vtableSize = (fields.at(-1)?.entry ?? 2) + 2;
    const vtable = append(vtableSize, 2);
    const place = append(OFFSET_SIZE, OFFSET_SIZE);
    if (table === OBJECT) copiedObjects.set(position, place);
    copy.writeInt32LE(place - vtable, place);

    const placed = fields.map(({ entry, kind, from }) => {
      const size = typeof kind === "number" ? kind : OFFSET_SIZE;
      // WebAssembly reads a number of eight bytes at any address.
      const to = append(size, Math.min(size, OFFSET_SIZE));
      source.copy(copy, to, from, from + size);
      copy.writeUInt16LE(to - place, vtable + entry);
      return { kind, from, to };
    });
    copy.writeUInt16LE(vtableSize, vtable);
    copy.writeUInt16LE(used - place, vtable + 2);
    // The name comes last, since its length would shift all that followed it.
    for (const { kind, from, to } of table === SCHEMA ? placed : placed.toReversed()) {
      if (typeof kind !== "number") copyReference(from, to, kind);
    }
    return place;
  }

  copyReference(0, append(OFFSET_SIZE, OFFSET_SIZE), { table: SCHEMA });
  return copy.subarray(0, used);
}
