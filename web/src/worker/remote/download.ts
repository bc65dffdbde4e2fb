// The files of one model by URL. A file is downloaded if it is small or its server has no ranges,
// and else read in place.
import { type ByteSource, isLfsPointer, joined, sizeOf } from "../../core/files.ts";
import { lfsUrl, nameOf } from "../links.ts";
import {
  bytesFrom,
  checkSameFile,
  contentRange,
  HttpError,
  isCompressed,
  rangeOf,
  request,
} from "./http.ts";
import type { RangeSource } from "./ranges.ts";
import type { Relay } from "./relay.ts";
import { downloadedSource, RemoteFile } from "./remote-file.ts";
import type { Traffic } from "./traffic.ts";

/** How much of a file to ask for at first, and up to which size to fetch the rest at once. */
interface Plan {
  firstPiece: number;
  wholeUpTo: number;
}

const KIBIBYTE = 2 ** 10;
const MEBIBYTE = 2 ** 20;
const MODEL_PLAN: Plan = { firstPiece: 4 * MEBIBYTE, wholeUpTo: 32 * MEBIBYTE };
/** A header, and then nothing but weights. The core would read a file of up to 8 MiB whole. */
const HEADER_PLAN: Plan = { firstPiece: 256 * KIBIBYTE, wholeUpTo: 8 * MEBIBYTE };
/** Nobody may ever look at it, so little more than its size is needed. */
const COMPANION_PLAN: Plan = { firstPiece: 4 * KIBIBYTE, wholeUpTo: 0 };

function planFor(url: string, role: "model" | "companion"): Plan {
  if (/\.(safetensors|gguf)$/i.test(nameOf(url))) return HEADER_PLAN;
  return role === "model" ? MODEL_PLAN : COMPANION_PLAN;
}

function contentLength(response: Response): number {
  return isCompressed(response) ? 0 : Number(response.headers.get("Content-Length"));
}

/** The headers alone. Some servers have no HEAD, and a signed link is good for GET only. */
async function headersFrom(url: string, start: number): Promise<Response> {
  const head = await fetch(url, { ...rangeOf(start), method: "HEAD" }).catch(() => undefined);
  if (head?.ok && contentLength(head) > 0) return head;
  const response = await request(url, rangeOf(start));
  await response.body?.cancel();
  return response;
}

/**
 * Where Content-Range is hidden, a short reply may be the file's end or the server's limit. Asking
 * from the last known byte on tells which: at the end, that byte is all that comes. 0 if unknown.
 */
async function measure(url: string, first: Response, known: number): Promise<number> {
  for (let size = known; ; ) {
    const reply = await headersFrom(url, size - 1);
    checkSameFile(first, reply);
    const length = contentLength(reply);
    if (reply.status === 200 || length === 0) return length;
    if (length === 1) return size;
    size += length - 1;
  }
}

/** The reply to a request for the first piece, or for all where that is refused. */
async function firstReply(url: string, { firstPiece }: Plan): Promise<Response> {
  // A stale copy of the first piece would not go with the rest, so the cache must ask the server.
  const options = { ...rangeOf(0, firstPiece), cache: "no-cache" } as const;
  return request(url, options).catch((error: HttpError) => {
    if ([404, 429, 503].includes(error.status)) throw error;
    // An empty file has no such range, and some servers refuse the header.
    return request(url);
  });
}

/** First requests that were made ahead of their turn, by address. */
const earlyReplies = new Map<string, Promise<Response>>();

export function expectModel(url: string): void {
  if (!url.startsWith("http") || /\.mlpackage$/i.test(nameOf(url)) || earlyReplies.has(url)) return;
  const reply = firstReply(url, planFor(url, "model"));
  // Whoever takes it reports its failure.
  reply.catch(() => {});
  earlyReplies.set(url, reply);
}

export class Downloader {
  readonly #onServers: RangeSource[] = [];
  readonly #traffic: Traffic;
  readonly #relay: Relay | undefined;

  constructor(traffic: Traffic, relay?: Relay) {
    this.#traffic = traffic;
    this.#relay = relay;
  }

  /** The files that were not fetched whole. */
  get inPlace() {
    return [...this.#onServers, ...(this.#relay?.inPlace ?? [])];
  }

  async fetch(url: string, role: "model" | "companion"): Promise<ByteSource> {
    if (this.#relay && url.startsWith("relay:")) return this.#relay.fetch(url, this.#traffic);
    if (!url.startsWith("http")) return this.fetchAll(url);
    const plan = planFor(url, role);
    const reply = earlyReplies.get(url) ?? firstReply(url, plan);
    earlyReplies.delete(url);
    const response = await reply;
    // Many sites answer every unknown address with a page.
    if (role === "companion" && response.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new HttpError("the server answered with a page", 404);
    }
    const source =
      response.status === 206
        ? await this.#fromPiece(url, response, plan)
        : await this.#fromWhole(url, response, plan);
    const content = lfsUrl(url);
    return content && isLfsPointer(source) ? this.fetch(content, role) : source;
  }

  async fetchAll(url: string): Promise<ByteSource> {
    if (this.#relay && url.startsWith("relay:")) {
      return this.#relay.fetch(url, this.#traffic, Number.MAX_SAFE_INTEGER);
    }
    return this.#receiveAll(await request(url));
  }

  async #receiveAll(response: Response): Promise<ByteSource> {
    this.#traffic.expect(contentLength(response));
    return downloadedSource(await this.#traffic.receive(response));
  }

  /** The server has no ranges. A companion is left there until it is read, if its size is sure. */
  async #fromWhole(url: string, response: Response, plan: Plan): Promise<ByteSource> {
    const size = contentLength(response);
    // Another origin hides Content-Encoding, so the length may be that of a compressed transfer.
    const canWait = plan === COMPANION_PLAN && response.type === "basic" && size > MEBIBYTE;
    if (!canWait) return this.#receiveAll(response);
    await response.body?.cancel();
    return this.#keepInPlace(new RemoteFile(url, size, response, this.#traffic), new Uint8Array());
  }

  async #fromPiece(url: string, response: Response, plan: Plan): Promise<ByteSource> {
    const { total } = contentRange(response);
    const isExpected = total !== undefined && total <= plan.wholeUpTo;
    if (isExpected) this.#traffic.expect(total);
    // A piece that is as long as was asked for is seldom the whole, so the size is asked for meanwhile.
    const isFull = total === undefined && contentLength(response) === plan.firstPiece;
    const measuring = isFull ? measure(url, response, plan.firstPiece) : undefined;
    measuring?.catch(() => {});
    const began = performance.now();
    // A piece of a file that is stored compressed is of no use, and the browser may fail on it.
    const pieces = isCompressed(response)
      ? []
      : await this.#traffic.receive(response).catch(() => []);
    const millisecondsPerByte = (performance.now() - began) / sizeOf(pieces);
    if (pieces.length === 0) return this.fetchAll(url);
    const size = total ?? (await (measuring ?? measure(url, response, sizeOf(pieces))));
    if (size === 0) return this.fetchAll(url);

    const head = joined(pieces);
    if (bytesFrom(0, response, head).length >= size) return downloadedSource([head]);
    const file = new RemoteFile(url, size, response, this.#traffic);
    if (size > plan.wholeUpTo) {
      // A small piece tells too little of the line's speed.
      return this.#keepInPlace(
        file,
        head,
        plan === MODEL_PLAN ? millisecondsPerByte * size : undefined,
      );
    }
    if (!isExpected) this.#traffic.expect(size - head.length);
    return downloadedSource([head, await file.fetchRange(head.length, size)]);
  }

  async #keepInPlace(file: RemoteFile, head: Uint8Array, downloadTime = Number.POSITIVE_INFINITY) {
    const { RangeSource } = await import("./ranges.ts");
    const source = new RangeSource(file, head, downloadTime);
    this.#onServers.push(source);
    return source;
  }
}
