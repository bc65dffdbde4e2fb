// A large file that stays on its server.
//
// The core waits for each read, so its requests go one after the other. While a model is opened,
// a read may instead fail on purpose, to let several requests go side by side: catchUp() makes
// them, and the model is then read again from the start, this time from memory.
import type { ByteSource } from "../../core/files.ts";
import { type Span, Trail } from "../read-ahead.ts";
import type { RemoteFile } from "./remote-file.ts";

interface Piece {
  start: number;
  bytes: Uint8Array;
}

/** Ranges get at least this long, since short timings say little. */
const LEAST_PATIENCE = 3000;
/** With the read that is needed, these are multiples of the six that a browser asks at a time. */
const FEWEST_GUESSES = 5;
const MOST_GUESSES = 179;
/** No guessing once this share of the file has been fetched. */
const GUESSING_BUDGET = 0.08;

export class RangeSource implements ByteSource {
  readonly size: number;
  readonly #file: RemoteFile;
  /** While the model is being opened, all that was fetched. Afterwards the core keeps what it needs. */
  #pieces: Piece[];
  #whole: ByteSource | undefined;
  #isOpening = true;
  /** What catchUp() is to fetch. */
  #due: Span[] | "all" | undefined;
  #trail = new Trail();
  #lastGuess = { count: FEWEST_GUESSES, atVisit: Number.NEGATIVE_INFINITY };
  #fetchedBytes = 0;
  // All in milliseconds.
  #patience: number;
  #roundTrip = 0;
  /** When this reading of the model would have begun, had it never waited for the server. */
  #readingSince = performance.now();

  /** Once ranges have taken as long as `downloadTime`, the file is downloaded after all. */
  constructor(file: RemoteFile, head: Uint8Array, downloadTime: number) {
    this.size = file.size;
    this.#file = file;
    this.#pieces = [{ start: 0, bytes: head }];
    const hasRanges = file.firstReply.status === 206;
    this.#patience = hasRanges ? Math.max(LEAST_PATIENCE, downloadTime) : 0;
  }

  get isBehind(): boolean {
    return this.#due !== undefined;
  }

  async catchUp(): Promise<void> {
    const due = this.#due ?? [];
    const began = performance.now();
    if (due === "all") {
      this.#whole = await this.#file.download();
    } else {
      const fetchSpan = async ({ start, end }: Span) =>
        this.#keep({ start, bytes: await this.#file.fetchRange(start, end) });
      await Promise.all(due.map(fetchSpan));
    }
    this.#due = undefined;
    this.#trail = new Trail();
    this.#readingSince = performance.now();
    if (due.length > 0) this.#patience -= this.#readingSince - began;
  }

  /** The model is open, so from now on only what someone looks at is read. */
  settle(): void {
    this.#isOpening = false;
    this.#pieces.length = 1;
  }

  read(offset: number, into: Uint8Array): void {
    if (this.#whole) {
      this.#whole.read(offset, into);
      return;
    }
    const end = offset + into.length;
    if (this.#isOpening) this.#trail.add(offset, end);
    for (let place = offset; place < end; ) {
      const { start, bytes } = this.#pieceAt(place) ?? this.#fetchNow(place, end);
      const part = bytes.subarray(place - start, end - start);
      into.set(part, place - offset);
      place += part.length;
    }
  }

  #pieceAt(place: number): Piece | undefined {
    return this.#pieces.findLast(
      ({ start, bytes }) => start <= place && place < start + bytes.length,
    );
  }

  #keep(piece: Piece): void {
    this.#fetchedBytes += piece.bytes.length;
    if (piece.bytes.length === this.size) this.#pieces = [piece];
    else if (this.#isOpening) this.#pieces.push(piece);
  }

  #fetchNow(start: number, end: number): Piece {
    if (this.#isOpening) {
      this.#due ??= this.#patience <= 0 ? "all" : this.#worthFetchingTogether({ start, end });
      if (this.#due) throw new Error("it is still being downloaded");
    }
    const began = performance.now();
    const piece = this.#file.fetchRangeNow(start, end);
    this.#roundTrip = performance.now() - began;
    this.#patience -= this.#roundTrip;
    this.#readingSince += this.#roundTrip;
    this.#keep(piece);
    return piece;
  }

  /** The read and those that are likely to follow, if that saves more than reading again costs. */
  #worthFetchingTogether(needed: Span): Span[] | undefined {
    const last = this.#lastGuess;
    const wasRight = this.#trail.length - last.atVisit > last.count && last.atVisit >= 0;
    const count = wasRight ? Math.min(MOST_GUESSES, 6 * last.count + 5) : FEWEST_GUESSES;
    const [present, ...coming] = this.#trail.predict(count);
    if (!present) return undefined;

    let budget = GUESSING_BUDGET * this.size - this.#fetchedBytes;
    const guesses = coming
      .map(({ start, end }) => ({ start: Math.max(0, start), end: Math.min(this.size, end) }))
      .filter(({ start, end }) => start < end && !this.#pieceAt(Math.floor((start + end) / 2)))
      .filter(({ start, end }) => {
        budget -= end - start;
        return budget >= 0;
      });
    const cost = performance.now() - this.#readingSince;
    // Guesses that hold lead to six times as many, so the first few are worth more than they save.
    if (guesses.length < 2 || cost > 2 * guesses.length * this.#roundTrip) return undefined;
    this.#lastGuess = { count, atVisit: this.#trail.length };
    const end = Math.min(this.size, Math.max(needed.end, present.end));
    return [{ start: needed.start, end }, ...guesses];
  }
}
