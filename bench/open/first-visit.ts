// Times a first visit to a link, from the start of navigation to the painted graph. The viewer's
// files are served gzipped, over a line that the page and its workers share.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { inFreshTab, listen, settle } from "./browser.ts";
import { KEEP_EVAL, withoutCallsOut } from "./viewers.ts";

export interface Line {
  title: string;
  megabits: number;
  roundTripMs: number;
}

export const LINES: Line[] = [
  { title: "loopback", megabits: Number.POSITIVE_INFINITY, roundTripMs: 0 },
  { title: "20 Mbit/s and 40 ms", megabits: 20, roundTripMs: 40 },
];

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

// It serves netloupe and the floor, which send an event, and Netron, which changes a class.
const WATCH = `window.painted = new Promise((resolve) => {
  const isViewer = (target) => target.localName === "netloupe-viewer";
  document.addEventListener("load", ({ target }) => isViewer(target) && resolve(), true);
  const netronDrew = () => document.body?.classList.contains("default") && window.__view__?.target;
  new MutationObserver(() => netronDrew() && requestAnimationFrame(resolve))
    .observe(document, { subtree: true, attributeFilter: ["class"] });
}).then(() => new Promise(requestAnimationFrame)).then(() => performance.now());`;

/** Serves the viewer in `folder`, and gives the function that times one visit. */
export async function firstVisitor(folder: string, model: string, line: Line) {
  const modelPath = `/${path.basename(model)}`;
  const bodies = new Map([[modelPath, fs.readFileSync(model)]]);
  function bodyOf(name: string) {
    const file = path.join(folder, name);
    if (!bodies.has(name) && fs.existsSync(file)) {
      bodies.set(name, gzipSync(withoutCallsOut(name, fs.readFileSync(file))));
    }
    return bodies.get(name);
  }

  let lineFreeAt = 0;
  const origin = await listen(async (request, response) => {
    const name = new URL(request.url ?? "", origin).pathname;
    const body = bodyOf(name);
    await sleep(line.roundTripMs);
    if (!body) return response.writeHead(404).end();
    const size = request.method === "HEAD" ? 0 : body.length;
    lineFreeAt = Math.max(lineFreeAt, performance.now()) + size / (line.megabits * 125);
    await sleep(Math.max(0, lineFreeAt - performance.now()));
    response.setHeader("Content-Type", TYPES[path.extname(name)] ?? "application/octet-stream");
    response.setHeader("Content-Length", body.length);
    if (name !== modelPath) response.setHeader("Content-Encoding", "gzip");
    return response.end(body);
  });

  const visit = () =>
    inFreshTab(async (tab) => {
      await tab.page.addInitScript(KEEP_EVAL + WATCH);
      await settle(tab);
      const link = `${origin}/index.html?url=${origin}${modelPath}&groups=none`;
      await tab.page.goto(link, { waitUntil: "commit" });
      return tab.page.evaluate<number>("window.painted");
    });
  // The first visit only has the server gzip its files.
  await visit();
  return visit;
}
