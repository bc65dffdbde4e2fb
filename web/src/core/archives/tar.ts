// The files in a tar archive, read in place. It knows the long names of ustar, GNU and pax.
import { type ByteSource, readBytes } from "../files.ts";
import { damaged, type Entry, partOf, viewOf } from "./entry.ts";

const BLOCK_SIZE = 512;
const LONGEST_EXTENSION = 2 ** 16;

function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).split("\0")[0] ?? "";
}

function readHeader(block: Uint8Array) {
  const field = (offset: number, length: number) => textOf(block.subarray(offset, offset + length));
  // The sum counts its own field as eight spaces.
  const sum = block.reduce((total, byte, at) => total + (at >= 148 && at < 156 ? 32 : byte), 0);
  if (sum !== Number.parseInt(field(148, 8), 8)) throw damaged("a header is damaged");
  const prefix = field(257, 6) === "ustar" ? field(345, 155) : "";
  const isBinarySize = block[124] === 0x80;
  return {
    path: prefix ? `${prefix}/${field(0, 100)}` : field(0, 100),
    size: isBinarySize
      ? Number(viewOf(block).getBigUint64(128))
      : Number.parseInt(field(124, 12), 8),
    type: field(156, 1) || "0",
  };
}

/** Lines such as "30 path=a/very/long/name.onnx", which overrule the next header. */
function readPax(text: string): { path?: string; size?: number } {
  const path = text.match(/^\d+ path=(.*)$/m)?.[1];
  const size = text.match(/^\d+ size=(\d+)$/m)?.[1];
  return { ...(path && { path }), ...(size && { size: Number(size) }) };
}

export function untar(archive: ByteSource): Entry[] {
  const entries: Entry[] = [];
  let overrides = {};
  for (let offset = 0; offset + BLOCK_SIZE <= archive.size; ) {
    const block = readBytes(archive, offset, BLOCK_SIZE);
    if (block.every((byte) => byte === 0)) break;
    const { path, size, type } = { ...readHeader(block), ...overrides };
    const bytes = partOf(archive, offset + BLOCK_SIZE, size, path);
    offset += BLOCK_SIZE * (1 + Math.ceil(size / BLOCK_SIZE));

    const text = () => textOf(readBytes(bytes, 0, LONGEST_EXTENSION));
    overrides = {};
    if (type === "0") entries.push({ path, bytes });
    if (type === "L") overrides = { path: text() };
    if (type === "x") overrides = readPax(text());
  }
  return entries;
}
