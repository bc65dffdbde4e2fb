// Runs inside index.html, before any other file has arrived. It starts the worker and the core, and
// for a link the model and its likely reader, which would otherwise each wait for the one before.
// The page works without it, as under a Content-Security-Policy that forbids inline scripts.
import { compileOnce, shareCompiled } from "../core/compiled.ts";
import { likelyFormat } from "../core/formats.ts";
import { type HeadStart, WAITING_WORKER } from "../worker/head-start.ts";

/** About how much longer a worker's request takes to go out than the page's own. */
const WORKER_LEAD_MILLISECONDS = 15;

const besidePage = (name: string) => new URL(name, location.href);

/** The page's script holds back the first frame, which for a link would only be blank. */
function showStartScreenEarly(): void {
  document.querySelector("script[blocking]")?.removeAttribute("blocking");
}

async function start(): Promise<void> {
  const worker = new Worker("netloupe-worker.js", { type: "module", name: "netloupe" });
  const tell = (message: HeadStart) => worker.postMessage(message);
  Reflect.set(globalThis, WAITING_WORKER, worker);
  worker.addEventListener("error", () => Reflect.deleteProperty(globalThis, WAITING_WORKER));
  shareCompiled();

  const link = new URLSearchParams(location.search).get("url");
  const url = link ? besidePage(link) : undefined;
  if (url) {
    tell({ expected: url.href });
    // Otherwise the start screen would be painted, and flash by.
    document.documentElement.classList.add("opening-link");
    // The worker asks for the model, so its script must not queue behind the core on a slow line.
    await new Promise((resume) => setTimeout(resume, WORKER_LEAD_MILLISECONDS));
  } else {
    document.addEventListener("readystatechange", showStartScreenEarly, { once: true });
  }
  const core = compileOnce(besidePage("netloupe.wasm"), { isGzipped: false });
  const format = url && likelyFormat(url.pathname);
  if (!format) return;
  const reader = compileOnce(besidePage(`netloupe-${format}.bin`), { isGzipped: true });
  tell({ code: { core: await core, format, reader: await reader } });
}

if (location.protocol === "file:") {
  // No other script runs there.
  document.documentElement.classList.add("from-disk");
} else {
  // The viewer meets any failure again, and reports it.
  start().catch(() => {});
}
