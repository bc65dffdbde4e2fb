// Files on loopback, served in the ways of the hosts where models live.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { Site } from "./server.ts";

export interface Manners {
  ranges?: boolean;
  /** Lets other origins read Content-Range and ETag. */
  exposes?: boolean;
  /** Sends the file from another address, as a content network does. */
  redirects?: boolean;
  /** The status with which HEAD is refused. */
  refusesHead?: number;
  /** Answers 403 to any other query. */
  query?: string;
  /** Statuses with which to answer the next requests. */
  failures?: number[];
  compresses?: boolean;
  longestReply?: number;
  /** Answers every range with the start of the file. */
  misplaces?: boolean;
  delay?: number;
}

export const hosts = {
  github: { ranges: true },
  huggingFace: { ranges: true, exposes: true, redirects: true },
  signedS3: { ranges: true, refusesHead: 403, query: "?signature=1" },
  pythonHttpServer: {},
} satisfies Record<string, Manners>;

export interface HostedFile {
  url: string;
  manners: Manners;
  /** The bytes of all replies so far. */
  sent: number;
  wholeDownloads: number;
  replace(bytes: Buffer): void;
}

/** Requests that are waiting for their answer, over all files, and the most that there were. */
export const waiting = { now: 0, most: 0 };

export function host(site: Site, path: string, content: Buffer, manners: Manners): HostedFile {
  let bytes = content;
  let version = 0;
  const file: HostedFile = {
    url: site.origin + encodeURI(path) + (manners.query ?? ""),
    manners: { ...manners },
    sent: 0,
    wholeDownloads: 0,
    replace(next) {
      bytes = next;
      version++;
    },
  };
  const cors = {
    "Access-Control-Allow-Origin": "*",
    ...(manners.exposes && { "Access-Control-Expose-Headers": "Content-Range, ETag" }),
  };

  function reply(range: string | undefined) {
    const { ranges, compresses, longestReply = Number.POSITIVE_INFINITY, misplaces } = file.manners;
    const [, first, last] = (ranges && range?.match(/(\d+)-(\d*)/)) || [];
    if (first === undefined) {
      const headers = compresses ? { "Content-Encoding": "gzip" } : {};
      return { status: 200, headers, body: compresses ? gzipSync(bytes) : bytes };
    }
    const start = misplaces ? 0 : Number(first);
    const length = Math.min(longestReply, (last ? Number(last) + 1 : bytes.length) - Number(first));
    const body = bytes.subarray(start, start + length);
    const headers = {
      "Content-Range": `bytes ${start}-${start + body.length - 1}/${bytes.length}`,
    };
    return { status: body.length > 0 ? 206 : 416, headers, body };
  }

  const stored = manners.redirects ? `/cdn/${createHash("md5").update(path).digest("hex")}` : path;
  site.route(path, (_request, response) =>
    response.writeHead(302, { ...cors, Location: stored }).end(),
  );
  site.route(stored, (request, response) => {
    const { refusesHead, query, failures, delay } = file.manners;
    const isForbidden =
      query !== undefined && new URL(request.url ?? "", site.origin).search !== query;
    const refusal =
      failures?.shift() || (isForbidden && 403) || (request.method === "HEAD" && refusesHead);
    if (refusal) return void response.writeHead(refusal, cors).end();

    const { status, headers, body } = reply(request.headers.range);
    response.writeHead(status, {
      ...cors,
      ...headers,
      "Content-Length": body.length,
      "Cache-Control": "no-store",
      "Last-Modified": new Date(1e12 + 1000 * version).toUTCString(),
      ETag: `"${version}"`,
    });
    if (request.method === "GET") file.sent += body.length;
    if (status === 200 && request.method === "GET") file.wholeDownloads++;
    waiting.most = Math.max(waiting.most, ++waiting.now);
    setTimeout(() => {
      waiting.now--;
      response.end(body);
    }, delay);
  });
  return file;
}
