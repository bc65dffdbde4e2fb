// A linked module as a graph of what refers to what. The linker's relocations give every call, and
// every use of the address of a function or of data, so the graph is exact.
// https://github.com/WebAssembly/tool-conventions/blob/main/Linking.md
import { Reader, readSections, readTable, SECTION, type Section, sectionReader } from "./binary.ts";

/** A function or a piece of data. */
export interface Definition {
  name: string;
  /** Where its bytes lie in the code or the data section. */
  start: number;
  size: number;
  /** Of constant data. Other data stays in the core, since loading it again would reset it. */
  address?: number;
  calls: Definition[];
  addressesUsed: Definition[];
}

export interface Program {
  functions: Definition[];
  data: Definition[];
  importedFunctions: number;
  /** What runs, or is read, without being referred to: exports and constructors. */
  roots: Definition[];
  table: Map<number, Definition>;
  /** The byte that each address starts out with. */
  memory: Map<number, number>;
}

const SYMBOL = { function: 0, data: 1, section: 3 };
const UNDEFINED = 0x10;
const EXPLICIT_NAME = 0x40;
const RELOCATION = { call: 0, type: 6, withAddend: [3, 4, 5, 8, 9] };

const define = (start: number, size: number): Definition => ({
  name: "",
  start,
  size,
  calls: [],
  addressesUsed: [],
});

/** The subsection of that id. */
function subsection(reader: Reader, wanted: number): Reader {
  while (reader.number() !== wanted) reader.sized();
  return new Reader(reader.sized());
}

function linkingSubsection(sections: Section[], id: number): Reader {
  const reader = sectionReader(sections, "linking");
  reader.number();
  return subsection(reader, id);
}

/** By index, with holes for the imported ones. */
function readFunctions(module: Uint8Array<ArrayBuffer>, sections: Section[]): Definition[] {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const functions: Definition[] = new Array(
    imports.filter(({ kind }) => kind === "function").length,
  );
  const code = sectionReader(sections, SECTION.code);
  code.list(() => {
    const size = code.sized().length;
    functions.push(define(code.position - size, size));
  });
  const names = subsection(sectionReader(sections, "name"), 1);
  names.list(() => Object.assign(functions[names.number()] ?? {}, { name: names.name() }));
  return functions;
}

function readSegments(sections: Section[]) {
  const data = sectionReader(sections, SECTION.data);
  const info = linkingSubsection(sections, 5);
  const names = info.list(() => [info.name(), info.number(), info.number()][0]);
  return data
    .list(() => {
      const address = data.segmentOffset();
      const bytes = data.sized();
      return { address, bytes, start: data.position - bytes.length };
    })
    .map((segment, index) => ({ ...segment, constant: names[index] === ".rodata" }));
}

/** What each symbol stands for, if it is a function or data of the module's own. */
function readSymbols(sections: Section[], functions: Definition[]): (Definition | undefined)[] {
  const segments = readSegments(sections);
  const reader = linkingSubsection(sections, 8);
  return reader.list(() => {
    const [kind, flags] = [reader.number(), reader.number()];
    if (kind !== SYMBOL.data) {
      const index = reader.number();
      const named = kind !== SYMBOL.section && (!(flags & UNDEFINED) || flags & EXPLICIT_NAME);
      if (named) reader.name();
      return kind === SYMBOL.function ? functions[index] : undefined;
    }
    const name = reader.name();
    if (flags & UNDEFINED) return undefined;
    const [segment, offset, size] = [segments[reader.number()], reader.number(), reader.number()];
    if (!segment || size === 0) return undefined;
    const address = segment.constant ? segment.address + offset : undefined;
    return { ...define(segment.start + offset, size), name, address };
  });
}

function addReferences(reader: Reader, holders: Definition[], symbols: (Definition | undefined)[]) {
  const holdersAt = new Map<number, Definition[]>();
  const relocations = reader.list(() => {
    const [type, offset, symbol] = [reader.number(), reader.number(), reader.number()];
    if (RELOCATION.withAddend.includes(type)) reader.number();
    holdersAt.set(offset, []);
    return { type, offset, target: type === RELOCATION.type ? undefined : symbols[symbol] };
  });
  for (const holder of holders) {
    for (let place = 0; place < holder.size; place++)
      holdersAt.get(holder.start + place)?.push(holder);
  }
  for (const { type, offset, target } of relocations) {
    for (const holder of holdersAt.get(offset) ?? []) {
      if (target) (type === RELOCATION.call ? holder.calls : holder.addressesUsed).push(target);
    }
  }
}

export function readProgram(module: Uint8Array<ArrayBuffer>): Program {
  const sections = readSections(module);
  const byIndex = readFunctions(module, sections);
  const functions = byIndex.flat();
  const symbols = readSymbols(sections, byIndex);
  const data = [...new Set(symbols).difference(new Set(functions))].filter((each) => !!each);
  for (const [name, holders] of Object.entries({ CODE: functions, DATA: data })) {
    const reader = sectionReader(sections, `reloc.${name}`);
    reader.number();
    addReferences(reader, holders, symbols);
  }

  const all = [...functions, ...data];
  const referredTo = new Set(all.flatMap((each) => [...each.calls, ...each.addressesUsed]));
  const exports = sectionReader(sections, SECTION.export);
  const exported = exports.list(() => {
    const [, kind, index] = [exports.name(), exports.number(), exports.number()];
    return kind === SYMBOL.function ? byIndex[index] : undefined;
  });
  const table = [...readTable(sections)].map(([slot, index]) => [slot, byIndex[index]] as const);
  const memory = readSegments(sections).flatMap(({ address, bytes }) =>
    Array.from(bytes, (byte, place) => [address + place, byte] as const),
  );
  return {
    functions,
    data,
    importedFunctions: byIndex.length - functions.length,
    roots: [...all.filter((each) => !referredTo.has(each)), ...exported.filter((each) => !!each)],
    table: new Map(table.filter((entry): entry is [number, Definition] => !!entry[1])),
    memory: new Map(memory),
  };
}

/** All that the roots need beyond what is `present`. An entry point's address alone is no need. */
export function reachable(
  roots: Definition[],
  entryPoints: Set<Definition>,
  present = new Set<Definition>(),
): Set<Definition> {
  const found = new Set(roots.filter((root) => !present.has(root)));
  for (const { calls, addressesUsed } of found) {
    for (const needed of [...calls, ...addressesUsed.filter((used) => !entryPoints.has(used))]) {
      if (!present.has(needed)) found.add(needed);
    }
  }
  return found;
}
