// Files with "relay:" addresses, which the page reads for the worker, as from a notebook's kernel.
//
// A worker can't wait for its page. So a read of bytes that have not come yet fails, catchUp()
// fetches them, and the call that needed them is made again.
import { type ByteSource, memorySource } from "../../core/files.ts";
import type { RelayedPiece, RelayReader } from "../../core/own-files.ts";
import { blobSource } from "../blobs.ts";
import { type Span, Trail } from "../read-ahead.ts";
import { HttpError } from "./http.ts";
import type { Traffic } from "./traffic.ts";

const BLOCK_SIZE = 2 ** 16;
const BLOCKS_PER_MESSAGE = 32;
const MESSAGES_AT_ONCE = 16;
const GUESSES_AT_ONCE = 32;

/** A call was abandoned, because it read bytes that had not come yet. */
class MissingBytes extends Error {
  override name = "MissingBytes";
}

class RelayedSource implements ByteSource {
  readonly size: number;
  misses = 0;
  /** All that has come, by number. A browser may keep Blobs on its disk. */
  readonly #blocks = new Map<number, Blob>();
  readonly #fetch: (start: number, end: number) => Promise<Blob>;
  readonly #due = new Set<number>();
  #fetching = Promise.resolve();
  #isOpening = true;
  #trail = new Trail();
  #bytesRead = 0;

  constructor(size: number, head: Blob, fetch: (start: number, end: number) => Promise<Blob>) {
    this.size = size;
    this.#fetch = fetch;
    this.#keep(0, head);
  }

  get isBehind(): boolean {
    return this.#due.size > 0;
  }

  settle(): void {
    this.#isOpening = false;
    this.beginWork();
  }

  beginWork(): void {
    this.#trail = new Trail();
    this.#bytesRead = 0;
  }

  read(offset: number, into: Uint8Array): void {
    const wanted = { start: offset, end: offset + into.length };
    const blocks = this.#blocksOf(wanted).map((block) => this.#blocks.get(block));
    this.#trail.add(wanted.start, wanted.end);
    if (blocks.every((block) => block !== undefined)) {
      this.#bytesRead += into.length;
      blobSource(new Blob(blocks)).read(offset % BLOCK_SIZE, into);
      return;
    }
    this.misses++;
    for (const block of this.#worthFetching(wanted).flatMap((span) => this.#blocksOf(span))) {
      if (!this.#blocks.has(block)) this.#due.add(block);
    }
    throw new Error("it has not come from the kernel yet");
  }

  fetchAll(): Promise<void> {
    for (const block of this.#blocksOf({ start: 0, end: this.size })) this.#due.add(block);
    return this.catchUp();
  }

  /** One after the other, so that a call also waits for bytes that another has asked for. */
  catchUp(): Promise<void> {
    const fetchDue = async () => {
      const runs = runsOf([...this.#due].filter((block) => !this.#blocks.has(block)));
      this.#due.clear();
      const fetchRun = async ({ start, end }: Span) =>
        this.#keep(start, await this.#fetch(start * BLOCK_SIZE, end * BLOCK_SIZE));
      while (runs.length > 0) await Promise.all(runs.splice(0, MESSAGES_AT_ONCE).map(fetchRun));
      this.beginWork();
    };
    this.#fetching = this.#fetching.then(fetchDue, fetchDue);
    return this.#fetching;
  }

  /** The more a call has read, the more its repeat costs, so the more is fetched to avoid another. */
  #worthFetching({ start, end }: Span): Span[] {
    if (!this.#isOpening) return [{ start: start - this.#bytesRead, end: end + this.#bytesRead }];
    return [{ start, end: end + 3 * (end - start) }, ...this.#trail.predict(GUESSES_AT_ONCE)];
  }

  #blocksOf({ start, end }: Span): number[] {
    const first = Math.floor(Math.max(0, start) / BLOCK_SIZE);
    const length = Math.ceil(Math.min(end, this.size) / BLOCK_SIZE) - first;
    return Array.from({ length }, (_, index) => first + index);
  }

  #keep(firstBlock: number, bytes: Blob): void {
    for (let offset = 0; offset < bytes.size; offset += BLOCK_SIZE) {
      this.#blocks.set(firstBlock + offset / BLOCK_SIZE, bytes.slice(offset, offset + BLOCK_SIZE));
    }
  }
}

/** Neighbouring blocks, as many as go in one message. */
function runsOf(blocks: number[]): Span[] {
  const runs: Span[] = [];
  for (const block of blocks.sort((one, other) => one - other)) {
    const last = runs.at(-1);
    if (last?.end === block && block - last.start < BLOCKS_PER_MESSAGE) last.end++;
    else runs.push({ start: block, end: block + 1 });
  }
  return runs;
}

export class Relay {
  readonly inPlace: RelayedSource[] = [];
  /** For work that reads all weights, and would remember a failed read as a finding. */
  fetchesWholeFiles = false;
  readonly #read: RelayReader;

  constructor(read: RelayReader) {
    this.#read = read;
  }

  async fetch(url: string, traffic: Traffic, firstPiece = 4 * BLOCK_SIZE): Promise<ByteSource> {
    const read = async (start: number, end: number): Promise<RelayedPiece> => {
      const piece = await this.#read(url, start, end);
      if (!piece) throw new HttpError("the kernel has no such file", 404);
      traffic.add(piece.bytes.length);
      return piece;
    };
    const first = await read(0, firstPiece);
    if (first.bytes.length === first.size) return memorySource(first.bytes);
    const source = new RelayedSource(first.size, new Blob([first.bytes]), async (start, end) => {
      const { version, bytes } = await read(start, end);
      if (version !== first.version) throw new Error("The file has changed. Run the cell again.");
      return new Blob([bytes]);
    });
    this.inPlace.push(source);
    if (this.fetchesWholeFiles) {
      traffic.expect(first.size - first.bytes.length);
      await source.fetchAll();
    }
    return source;
  }

  /**
   * Makes the call through `make`, again and again until it misses no bytes. A job's step can't be
   * made again, so its caller gets MissingBytes, and starts the job anew.
   */
  async withBytes<Result>(
    method: string,
    call: () => Result,
    make: (attempt: () => Result) => Promise<Result>,
  ): Promise<Result> {
    if (method === "startJob") for (const source of this.inPlace) source.beginWork();
    while (true) {
      try {
        return await make(() => this.#attempt(call));
      } catch (error) {
        if (!(error instanceof MissingBytes)) throw error;
        await Promise.all(this.inPlace.map((source) => source.catchUp()));
        if (method === "stepJob") throw error;
      }
    }
  }

  /** The core may carry on after a read that failed, so the misses are counted here. */
  #attempt<Result>(call: () => Result): Result {
    const misses = () => this.inPlace.reduce((sum, source) => sum + source.misses, 0);
    const before = misses();
    try {
      const result = call();
      if (misses() === before) return result;
    } catch (error) {
      if (misses() === before) throw error;
    }
    throw new MissingBytes();
  }
}
