// Runs inside index.html, before any other file has arrived. It starts the worker, and for a link
// the downloads of the model and of its likely reader, which would otherwise each wait for the one
// before. The page works without it, as under a Content-Security-Policy that forbids inline scripts.
import { likelyFormat } from "../core/formats.ts";
import { type Expectation, WAITING_WORKER } from "../worker/head-start.ts";

function preload(href: string): void {
  const link = document.createElement("link");
  Object.assign(link, { rel: "preload", as: "fetch", crossOrigin: "anonymous", href });
  document.head.append(link);
}

if (location.protocol !== "file:") {
  const worker = new Worker("netloupe-worker.js", { type: "module", name: "netloupe" });
  Reflect.set(globalThis, WAITING_WORKER, worker);
  worker.addEventListener("error", () => Reflect.deleteProperty(globalThis, WAITING_WORKER));
  preload("netloupe.wasm");

  const link = new URLSearchParams(location.search).get("url");
  if (link && URL.canParse(link, location.href)) {
    const url = new URL(link, location.href);
    worker.postMessage({ expected: url.href } satisfies Expectation);
    const format = likelyFormat(url.pathname);
    if (format) preload(`netloupe-${format}.bin`);
  }
}
