// Serves the page and one model's files, and nothing else, to this machine alone.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import send from "send";
import { type Call, UsageError } from "./call.ts";
import { openModel } from "./disk.ts";

const loopbackHost = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

function address(prefix: string, relative: string): string {
  return `${prefix}/${relative.split("/").map(encodeURIComponent).join("/")}`;
}

function pageFiles(): [string, string][] {
  const folder = import.meta.dirname;
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "cli.js" && entry.name !== "core.js")
    .map(({ name }) => [name === "index.html" ? "/" : `/${name}`, path.join(folder, name)]);
}

/** Answers only for the listed addresses, so no request can name a file of its own choice. */
function createServer(files: Map<string, string>): http.Server {
  return http.createServer((request, response) => {
    const file = files.get(request.url?.split("?")[0] ?? "");
    // Another site could point its own name at this machine, and then read the model.
    if (!loopbackHost.test(request.headers.host ?? "")) {
      response.writeHead(403).end();
    } else if (!file || (request.method !== "GET" && request.method !== "HEAD")) {
      response.writeHead(404).end();
    } else {
      response.setHeader("X-Content-Type-Options", "nosniff");
      if (request.url?.startsWith("/model/")) {
        response.setHeader("Content-Type", "application/octet-stream");
      }
      const options = { root: path.dirname(path.resolve(file)), dotfiles: "allow" } as const;
      send(request, encodeURIComponent(path.basename(file)), options).pipe(response);
    }
  });
}

export async function view(call: Call): Promise<void> {
  const port = Number(call.flags.port ?? 0);
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    throw new UsageError(`--port is "${call.flags.port}", but must be a number up to 65535.`);
  }
  // Opening it here tells which companions it has, and refuses a bad file at once.
  const model = await openModel(call);
  model.session.close();

  const files = new Map(pageFiles());
  for (const [relative, file] of model.files) files.set(address("/model", relative), file);
  const query = new URLSearchParams({ url: address("model", path.basename(call.path)) });
  for (const [index, table] of (call.flags.metadata ?? []).entries()) {
    files.set(`/operators/${index}.json`, table);
    query.append("metadata", `operators/${index}.json`);
  }

  const server = createServer(files).listen(port, "127.0.0.1");
  await once(server, "listening");
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?${query}`);
  console.error("Open this address in a browser. Ctrl+C stops the server.");
}
