// Serves a fixed list of files, so that no request can name a file of its own choice.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import path from "node:path";
import send from "send";

export const defaultHost = "127.0.0.1";
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

export interface ServedFile {
  /** With no link in it. */
  realPath: string;
  /** Anything but the page's own files, which no browser must take for a page or a script. */
  isData: boolean;
}

/** A file may be written anew while it is served, but a link in its place is not followed. */
function isStillThere({ realPath }: ServedFile): boolean {
  return fs.existsSync(realPath) && fs.realpathSync(realPath) === realPath;
}

function sendFile(file: ServedFile, request: http.IncomingMessage, response: http.ServerResponse) {
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "no-referrer");
  if (file.isData) response.setHeader("Content-Type", "application/octet-stream");
  const options = { root: path.dirname(file.realPath), dotfiles: "allow" } as const;
  send(request, encodeURIComponent(path.basename(file.realPath)), options).pipe(response);
}

/** The address to print for a server that listens on `host`. */
function reachableName(host: string): string {
  if (host === "0.0.0.0" || host === "::") return defaultHost;
  return isIPv6(host) ? `[${host}]` : host;
}

/**
 * `files` go by their percent-encoded address below the root, whose URL is returned. On any host
 * but the default, others may reach the server, so the root is a random token.
 */
export async function serve(files: Map<string, ServedFile>, host: string, port: number) {
  const root = host === defaultHost ? "/" : `/${randomBytes(16).toString("hex")}/`;
  const server = http.createServer((request, response) => {
    const address = request.url?.split("?")[0] ?? "";
    const file = files.get(address.slice(root.length));
    // Without a token, another site could point its own name at this machine, and read the model.
    const isAllowed =
      root === "/" ? LOOPBACK_HOST.test(request.headers.host ?? "") : address.startsWith(root);
    const isRead = request.method === "GET" || request.method === "HEAD";
    if (!isAllowed) response.writeHead(403).end();
    else if (file && isRead && isStillThere(file)) sendFile(file, request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(port, host), "listening");
  return `http://${reachableName(host)}:${(server.address() as AddressInfo).port}${root}`;
}
