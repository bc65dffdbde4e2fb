// WebKit's interpreter (as of WebKitGTK 2.50) takes an exception from a call_indirect to come from
// the instruction after it. If a try block starts or ends there, the wrong handler runs. A nop
// after each call_indirect keeps the exception in its own block.
import { Reader } from "./binary.ts";

const NOP = 0x01;
const CALL_INDIRECT = 0x11;
const BRANCH_TABLE = 0x0e;
const PREFIX = { bulk: 0xfc, vector: 0xfd };

/** From one opcode to another, the LEB128 numbers and the plain bytes that follow it. */
type Immediates = [first: number, last: number, numbers: number, bytes: number][];

const PLAIN: Immediates = [
  [0x02, 0x04, 1, 0], // block, loop, if
  [0x06, 0x09, 1, 0], // try, catch, throw, rethrow
  [0x0c, 0x0d, 1, 0], // br, br_if
  [0x10, 0x10, 1, 0], // call
  [0x11, 0x11, 2, 0], // call_indirect
  [0x18, 0x18, 1, 0], // delegate
  [0x20, 0x24, 1, 0], // locals and globals
  [0x28, 0x3e, 2, 0], // loads and stores
  [0x3f, 0x42, 1, 0], // memory.size, memory.grow, integer constants
  [0x43, 0x43, 0, 4],
  [0x44, 0x44, 0, 8],
];
const BULK: Immediates = [
  [10, 10, 2, 0], // memory.copy
  [11, 11, 1, 0], // memory.fill
];
const VECTOR: Immediates = [
  [0, 11, 2, 0], // loads and stores
  [12, 13, 0, 16], // v128.const, i8x16.shuffle
  [21, 34, 0, 1], // a lane's index
  [84, 91, 2, 1], // loads and stores of one lane
  [92, 93, 2, 0],
];

function skipImmediates(reader: Reader, opcode: number, table: Immediates): void {
  const [, , numbers = 0, bytes = 0] =
    table.find(([first, last]) => opcode >= first && opcode <= last) ?? [];
  for (let count = 0; count < numbers; count++) reader.number();
  reader.position += bytes;
}

export function withNopsAfterIndirectCalls(body: Uint8Array): Uint8Array {
  const reader = new Reader(body);
  // The locals, as pairs of a count and a type.
  reader.list(() => [reader.number(), reader.number()]);
  const pieces: Uint8Array[] = [];
  let copied = 0;
  while (!reader.atEnd) {
    const opcode = body[reader.position++] as number;
    if (opcode === PREFIX.bulk) skipImmediates(reader, reader.number(), BULK);
    else if (opcode === PREFIX.vector) skipImmediates(reader, reader.number(), VECTOR);
    else skipImmediates(reader, opcode, PLAIN);

    if (opcode === BRANCH_TABLE) {
      reader.list(() => reader.number());
      reader.number();
    } else if (opcode === CALL_INDIRECT) {
      pieces.push(body.subarray(copied, reader.position), Uint8Array.of(NOP));
      copied = reader.position;
    }
  }
  if (reader.position !== body.length) throw new Error("a function has an unknown instruction");
  return Buffer.concat([...pieces, body.subarray(copied)]);
}
