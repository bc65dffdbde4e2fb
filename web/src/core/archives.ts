// Models inside .zip and .gz files.
import { Gunzip, unzipSync } from "fflate";
import type { GivenFile } from "./choose.ts";
import { ModelError, messageOf } from "./errors.ts";
import { baseName, memorySource, readBytes } from "./files.ts";

const mebibyte = 2 ** 20;
const largestUnpacked = 2047 * mebibyte;

/** Counts unpacked bytes against a limit that is in proportion to the archive. */
function allowance(archiveSize: number): (bytes: number) => void {
  const limit = Math.min(largestUnpacked, 256 * mebibyte + 100 * archiveSize);
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total <= limit) return;
    const size = `${Math.floor(limit / mebibyte)} MiB`;
    throw new ModelError(`it unpacks past netloupe's limit of ${size}. Unpack it first`);
  };
}

function gunzip(file: GivenFile): GivenFile[] {
  const spend = allowance(file.bytes.size);
  const pieces: Uint8Array[] = [];
  const stream = new Gunzip((piece) => {
    spend(piece.length);
    pieces.push(piece);
  });
  // Small steps, because each can grow a thousandfold before the limit is checked.
  const packed = readBytes(file.bytes);
  const step = 2 ** 16;
  for (let offset = 0; offset < packed.length; offset += step) {
    stream.push(packed.subarray(offset, offset + step), offset + step >= packed.length);
  }

  const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  return [{ ...file, path: file.path.replace(/\.gz$/i, ""), bytes: memorySource(bytes) }];
}

function unzip(file: GivenFile): GivenFile[] {
  const spend = allowance(file.bytes.size);
  const entries = unzipSync(readBytes(file.bytes), {
    filter({ name, size, originalSize }) {
      spend(Math.max(size, originalSize, 4096));
      return !name.endsWith("/") && !name.startsWith("__MACOSX/");
    },
  });
  return Object.entries(entries).map(([path, bytes]) => ({
    path: path.replaceAll("\\", "/"),
    bytes: memorySource(bytes),
  }));
}

/** The files inside an archive, or else the file itself. */
export function unpack(file: GivenFile): GivenFile[] {
  try {
    const head = String.fromCharCode(...readBytes(file.bytes, 512));
    const isGzip = head.startsWith("\x1f\x8b\x08");
    // PyTorch's files are zips, often of gigabytes, and the core names them from their first entry.
    const isZip = head.startsWith("PK\x03\x04") && !head.includes("data.pkl");
    if (!isGzip && !isZip) return [file];
    allowance(file.bytes.size)(file.bytes.size);
    return isGzip ? gunzip(file) : unzip(file);
  } catch (error) {
    const isDamage = error instanceof Error && typeof Reflect.get(error, "code") === "number";
    const cause = isDamage
      ? `it can't be unpacked (${messageOf(error)}), and may be cut short`
      : messageOf(error);
    throw new ModelError(`${baseName(file.path)}: ${cause}`);
  }
}
