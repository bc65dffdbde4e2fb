// The content of a gzip file, which may be several members end to end.
import { Gunzip } from "fflate";
import { messageOf } from "../errors.ts";
import { type ByteSource, joined, memorySource, readBytes } from "../files.ts";
import { crc32 } from "../zlib.ts";
import { type Allowance, damaged, viewOf } from "./entry.ts";

/** Small, because each step can grow a thousandfold before the limit is checked. */
const STEP = 2 ** 16;
const TRAILER_SIZE = 8;

export function gunzip(source: ByteSource, allowance: Allowance): ByteSource {
  allowance.spend(source.size);
  const packed = readBytes(source);
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let crc = 0;
  const stream = new Gunzip((piece) => {
    allowance.spend(piece.length);
    crc = crc32(crc, piece);
    pieces.push(piece);
  });
  const checkMember = (end: number) => {
    if (end < TRAILER_SIZE || viewOf(packed).getUint32(end - TRAILER_SIZE, true) !== crc) {
      throw damaged("its checksum is wrong. The file is damaged or cut short");
    }
    crc = 0;
  };
  stream.onmember = checkMember;
  try {
    for (let offset = 0; offset < packed.length; offset += STEP) {
      stream.push(packed.subarray(offset, offset + STEP), offset + STEP >= packed.length);
    }
  } catch (error) {
    const isFflates = typeof Reflect.get(Object(error), "code") === "number";
    throw isFflates ? damaged(`${messageOf(error)}. The file may be cut short`) : error;
  }
  checkMember(packed.length);
  return memorySource(joined(pieces));
}
