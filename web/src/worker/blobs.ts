import { type ByteSource, memorySource } from "../core/files.ts";
import { type Span, Trail } from "./read-ahead.ts";

// Only workers have it, so the DOM's types don't.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const LARGEST_WHOLE_FILE = 8 * 2 ** 20;
const GUESSES_PER_READ = 32;
const LARGEST_GUESS = 64 * 2 ** 10;
const SHORTEST_RUN = 4 * 2 ** 20;
const LONGEST_READ = 16 * 2 ** 20;

function readBlob(blob: Blob): Uint8Array {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch {
    // A browser refuses a file that is no longer as it was when it was chosen.
    throw new Error(
      "the file has changed, moved or been locked since it was chosen. Open it again",
    );
  }
}

interface Piece {
  start: number;
  bytes: Uint8Array;
}

/** Frees the memory now. A worker that reads for seconds on end would otherwise pile it up. */
function release(piece: Piece | undefined): void {
  // Safari before 17.4 lacks it.
  (piece?.bytes.buffer as { transfer?(length: number): void } | undefined)?.transfer?.(0);
}

/**
 * Reads in place, and waits for each read. Many slices in one read cost about half as much as a
 * read for each, so the headers that are likely to be next come along. So does what follows a long
 * run of reads without a gap.
 */
export function blobSource(blob: Blob): ByteSource {
  const trail = new Trail();
  let run: Span = { start: 0, end: 0 };
  /** From the latest read of the Blob, so they share one buffer. */
  let pieces: Piece[] = [];

  function readTogether(spans: Span[]) {
    release(pieces[0]);
    pieces = [];
    const slices = spans.map(({ start, end }) => blob.slice(start, end));
    const all = readBlob(slices.length === 1 ? (slices[0] as Blob) : new Blob(slices));
    let position = 0;
    pieces = spans.map(({ start }, index) => {
      const bytes = all.subarray(position, position + (slices[index] as Blob).size);
      position += bytes.length;
      return { start, bytes };
    });
  }

  function worthReading(start: number, end: number): Span[] {
    const runLength = run.end - run.start;
    if (runLength > SHORTEST_RUN) {
      return [{ start, end: Math.max(end, start + Math.min(runLength, LONGEST_READ)) }];
    }
    const guesses = end - start > LARGEST_GUESS ? [] : trail.predict(GUESSES_PER_READ).slice(1);
    const isSmall = (span: Span) => span.start >= 0 && span.end - span.start <= LARGEST_GUESS;
    return [{ start, end }, ...guesses.filter(isSmall)];
  }

  function read(offset: number, into: Uint8Array) {
    const end = offset + into.length;
    const goesOn = Math.abs(offset - run.end) <= LARGEST_GUESS;
    run = { start: goesOn ? run.start : offset, end };
    trail.add(offset, end);
    const pieceAt = (place: number) =>
      pieces.find(({ start, bytes }) => start <= place && place < start + bytes.length);
    for (let place = offset; place < end; ) {
      if (!pieceAt(place)) readTogether(worthReading(place, end));
      const piece = pieceAt(place);
      if (!piece) throw new Error("the file is shorter than it was");
      const part = piece.bytes.subarray(place - piece.start, end - piece.start);
      into.set(part, place - offset);
      place += part.length;
    }
  }

  return { size: blob.size, read };
}

/** Every read of a Blob costs milliseconds, so a small one is read once. */
export function quickSource(blob: Blob): ByteSource {
  if (blob.size > LARGEST_WHOLE_FILE) return blobSource(blob);
  let whole: ByteSource | undefined;
  return {
    size: blob.size,
    isInMemory: true,
    read(offset, into) {
      whole ??= memorySource(readBlob(blob));
      whole.read(offset, into);
    },
  };
}
