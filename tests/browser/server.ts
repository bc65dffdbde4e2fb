// A static host on loopback: dist/ at the root, and the sample models under /samples/.
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const distFolder = join(root, "dist");
export const samplesFolder = join(root, "build", "samples");

const contentTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export type Handler = (request: IncomingMessage, response: ServerResponse) => void;

export interface Site {
  /** Such as "http://127.0.0.1:41234". */
  origin: string;
  /** The path of every request so far. */
  requests: string[];
  /** Sent with every response, such as a CORS header. They override the content type. */
  headers: Record<string, string>;
  /** Serves this at the path, and returns its URL. */
  put(path: string, body: string | Uint8Array, headers?: Record<string, string>): string;
  /** Answers requests for the path in a way of the test's own, and returns its URL. */
  route(path: string, handler: Handler): string;
  close(): Promise<void>;
}

/** `mounts` maps URL prefixes to folders; the first that has the file serves it. */
export async function serve(
  mounts: Record<string, string> = { "/samples/": samplesFolder, "/": distFolder },
): Promise<Site> {
  const routes = new Map<string, Handler>();

  function send(response: ServerResponse, path: string, body: string | Uint8Array, headers = {}) {
    response.writeHead(200, {
      "Content-Type": contentTypes[extname(path)] ?? "application/octet-stream",
      "Content-Length": Buffer.byteLength(body),
      ...site.headers,
      ...headers,
    });
    response.end(body);
  }

  function findFile(path: string): string | undefined {
    return Object.entries(mounts)
      .filter(([prefix]) => path.startsWith(prefix) && !path.includes(".."))
      .map(([prefix, folder]) => join(folder, path.slice(prefix.length)))
      .map((file) => (path.endsWith("/") ? join(file, "index.html") : file))
      .find((file) => existsSync(file) && statSync(file).isFile());
  }

  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "/", site.origin).pathname);
    site.requests.push(path);
    const handler = routes.get(path);
    if (handler) return handler(request, response);
    const file = findFile(path);
    if (file) return send(response, file, readFileSync(file));
    response.writeHead(404, site.headers).end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));

  const site: Site = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    headers: {},
    put: (path, body, headers) =>
      site.route(path, (_request, response) => send(response, path, body, headers)),
    route(path, handler) {
      routes.set(path, handler);
      return site.origin + path;
    },
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(() => closed()));
    },
  };
  return site;
}
