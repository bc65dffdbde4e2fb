// Inflating and checksums, for archives and for the core's own zip reader (wasm/zlib.cpp).
import { inflateSync } from "fflate";

let crcTable: Int32Array | undefined;

/** Entry 256 × n + b is the CRC of the byte b followed by n zeros. */
function makeCrcTable(): Int32Array {
  const table = new Int32Array(4 * 256);
  for (let index = 0; index < table.length; index++) {
    let crc = index < 256 ? index : (table[index - 256] as number);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    table[index] = crc;
  }
  return table;
}

/** Continues a CRC-32, which starts at 0. It takes four bytes a step, as weights are large. */
export function crc32(previous: number, bytes: Uint8Array): number {
  crcTable ??= makeCrcTable();
  const table = crcTable;
  const shifted = (byte: number, zeros: number) => table[256 * zeros + (byte & 255)] as number;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~previous;
  let offset = 0;
  for (; offset + 4 <= bytes.length; offset += 4) {
    crc ^= view.getInt32(offset, true);
    crc = shifted(crc, 3) ^ shifted(crc >> 8, 2) ^ shifted(crc >> 16, 1) ^ shifted(crc >> 24, 0);
  }
  for (; offset < bytes.length; offset++) {
    crc = shifted(crc ^ view.getUint8(offset), 0) ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}

/** Unpacks a raw deflate stream. False if it is damaged, or does not fill `out`. */
export function inflate(packed: Uint8Array, out: Uint8Array): boolean {
  try {
    return inflateSync(packed, { out }).length === out.length;
  } catch {
    return false;
  }
}
