// Requests, and what their failures mean. Errors give the cause alone, without the file's name.

/** The part of a reply that fetch and XMLHttpRequest have in common. */
export interface Reply {
  status: number;
  headers: { get(name: string): string | null };
}

export class HttpError extends Error {
  constructor(
    message: string,
    /** 0 if there was no answer that the page may see. */
    readonly status = 0,
  ) {
    super(message);
  }
}

const MOST_RETRIES = 3;
const LONGEST_PAUSE = 5000;

const STATUS_TEXTS: Record<number, string> = {
  401: "401 Unauthorized",
  403: "403 Forbidden",
  404: "404 Not Found",
  429: "429 Too Many Requests",
  503: "503 Service Unavailable",
};

export function refusal(url: string, status: number): HttpError {
  // The query may be a secret, and a message is likely to be copied into a report.
  const place = url.split("?")[0];
  return new HttpError(
    `the server answered ${STATUS_TEXTS[status] ?? status} for ${place}`,
    status,
  );
}

/** Milliseconds to wait before asking again, if the server is only busy. */
export function pauseAfter({ status, headers }: Reply, retries: number): number | undefined {
  if ((status !== 429 && status !== 503) || retries === MOST_RETRIES) return undefined;
  return Math.min(LONGEST_PAUSE, 1000 * Number(headers.get("Retry-After")) || 250 * 2 ** retries);
}

async function whyUnreachable(url: string): Promise<string> {
  const { origin } = new URL(url);
  if (origin !== self.origin) {
    // A request that needs no permission tells a refusal from a dead link.
    const answer = await fetch(url, { method: "HEAD", mode: "no-cors" }).catch(() => undefined);
    if (answer)
      return `${origin} does not allow other sites to read it (CORS), or does not have it`;
  }
  return `${origin} could not be reached. The link may be dead, or the page's policy may forbid it`;
}

/** Asks again while the server is busy. Throws an HttpError for anything but success. */
export async function request(url: string, options: RequestInit = {}): Promise<Response> {
  for (let retries = 0; ; retries++) {
    const response = await fetch(url, options).catch(() => undefined);
    if (!response) throw new HttpError(await whyUnreachable(url));
    if (response.ok) return response;
    const pause = pauseAfter(response, retries);
    if (pause === undefined) throw refusal(url, response.status);
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/** `end` is exclusive. The cache is passed by, since Chromium queues a file's requests behind it. */
export function rangeOf(start: number, end?: number): RequestInit {
  return { headers: { Range: rangeHeader(start, end) }, cache: "no-store" };
}

export function rangeHeader(start: number, end?: number): string {
  return `bytes=${start}-${end === undefined ? "" : end - 1}`;
}

/** What a reply's Content-Range says. Another origin hides it, unless its server allows otherwise. */
export function contentRange({ headers }: Reply): { start?: number; total?: number } {
  const [, start, total] = headers.get("Content-Range")?.match(/(\d+)-\d+\/(\d+)?/) ?? [];
  return { start: start ? Number(start) : undefined, total: total ? Number(total) : undefined };
}

export function isCompressed({ headers }: Reply): boolean {
  return (headers.get("Content-Encoding") ?? "identity") !== "identity";
}

/** Throws unless both replies are of the same file, as far as both tell. */
export function checkSameFile(first: Reply, later: Reply): void {
  // A server marks an ETag as weak, or adds to it, when it compresses the reply.
  const signs = (reply: Reply) => [
    reply.headers.get("ETag")?.replace(/^W\/|-(gzip|br)(?="$)/g, ""),
    reply.headers.get("Last-Modified"),
    contentRange(reply).total,
  ];
  const now = signs(later);
  if (signs(first).some((sign, index) => sign && now[index] && sign !== now[index])) {
    throw changedError();
  }
}

export function changedError(): Error {
  return new Error("the file has changed on the server. Open it again");
}

/** The part of a reply's bytes that begins at `start`. It may be shorter or longer than asked. */
export function bytesFrom(start: number, reply: Reply, bytes: Uint8Array): Uint8Array {
  const first = reply.status === 206 ? (contentRange(reply).start ?? start) : 0;
  if (first > start || first + bytes.length <= start) {
    throw new Error("the server sent another part of the file than was asked for");
  }
  return bytes.subarray(start - first);
}
