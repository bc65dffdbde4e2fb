// A file by URL: downloaded if it is small or the server has no ranges, else read in place.
import { ModelError } from "../core/errors.ts";
import type { GivenFile } from "../core/files.ts";
import { quickSource } from "./blobs.ts";
import { nameOf, neighbourUrl, rawUrl } from "./links.ts";
import type { Progress } from "./protocol.ts";
import { neighbourSource, RangeSource } from "./ranges.ts";

const firstPiece = 4 * 2 ** 20;
const alwaysDownloaded = 32 * 2 ** 20;

type Report = (progress: Progress) => void;

async function whyUnreachable(url: string): Promise<string> {
  const { origin } = new URL(url);
  if (origin !== self.origin) {
    // A request that needs no permission tells a refusal from a dead link.
    const answer = await fetch(url, { method: "HEAD", mode: "no-cors" }).catch(() => undefined);
    if (answer) return `${origin} does not allow other sites to read it (CORS)`;
  }
  return `${origin} could not be reached. The link may be dead, or the page's policy may forbid it`;
}

async function request(url: string, range?: string): Promise<Response> {
  const response = await fetch(url, { headers: range ? { Range: range } : {} }).catch(() => {});
  if (response?.ok) return response;
  // An empty file has no such range, and some servers refuse the header.
  if (range && response?.status !== 404) return request(url);
  const status = response?.status === 404 ? "404 Not Found" : `${response?.status}`;
  const cause = response ? `the server answered ${status} for ${url}` : await whyUnreachable(url);
  throw new ModelError(`${nameOf(url)}: ${cause}`);
}

async function receive(url: string, response: Response, report?: Report): Promise<Blob> {
  const length = Number(response.headers.get("Content-Length"));
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const reader = response.body?.getReader();
  let loaded = 0;
  let reportedAt = 0;
  while (reader) {
    const { value } = await reader.read().catch(() => {
      throw new ModelError(`${nameOf(url)}: the download was cut short after ${loaded} bytes`);
    });
    if (!value) break;
    pieces.push(value);
    loaded += value.length;
    if (performance.now() - reportedAt < 50) continue;
    reportedAt = performance.now();
    // The length of a compressed transfer is not that of the file.
    report?.({ phase: "download", loaded, total: length >= loaded ? length : null });
  }
  return new Blob(pieces);
}

/** Another origin hides Content-Range, but not the Content-Length of a HEAD. */
async function totalSize(url: string, partial: Response): Promise<number> {
  const stated = Number(partial.headers.get("Content-Range")?.split("/")[1]);
  if (stated) return stated;
  const head = await fetch(url, { method: "HEAD", headers: { Range: "bytes=0-" } }).catch(() => {});
  return head?.ok ? Number(head.headers.get("Content-Length")) : 0;
}

export async function fetchText(url: string): Promise<string> {
  return (await request(rawUrl(url))).text();
}

async function fetchBytes(url: string, tryRanges: boolean, report: Report) {
  let response = await request(url, tryRanges ? `bytes=0-${firstPiece - 1}` : undefined);
  if (response.status === 206) {
    const start = performance.now();
    const head = await receive(url, response);
    const milliseconds = performance.now() - start;
    if (head.size < firstPiece) return quickSource(head);
    const size = await totalSize(url, response);
    if (size > alwaysDownloaded) {
      const bytes = new Uint8Array(await head.arrayBuffer());
      return new RangeSource(url, size, bytes, (milliseconds * size) / firstPiece);
    }
    response = await request(url);
  }
  return quickSource(await receive(url, response, report));
}

export async function fetchFile(
  address: string,
  tryRanges: boolean,
  report: Report,
): Promise<GivenFile> {
  const url = rawUrl(address);
  const isWeb = url.startsWith("http");
  return {
    path: nameOf(url),
    bytes: await fetchBytes(url, tryRanges && isWeb, report),
    folder: isWeb ? { open: (path) => neighbourSource(neighbourUrl(url, path)) } : undefined,
  };
}
