// Makes a report of the model on screen. A worker of its own opens the files again and packs them,
// so the viewer stays responsive, and ending that worker cancels the work.
import type { Remote } from "comlink";
import { partUrls } from "#generated/part-urls.js";
import { readOwnFile, workerScript } from "../core/own-files.ts";
import { ATTRIBUTE_NAMES, type AttributeTexts } from "../viewer/attributes.ts";
import type { Explorer } from "../viewer/explorer.ts";
import { parseInputSizes } from "../viewer/input-sizes.ts";
import { FILE_ATTRIBUTES, toOpenRequest } from "../viewer/sources.ts";
import { CoreClient, type JobOptions } from "../worker/client.ts";
import { NOTICES, PAGE_SCRIPT, WORKER_SCRIPT } from "./contents.ts";
import { reportPieces } from "./html.ts";
import type { ReportHost } from "./worker.ts";

/** The addresses are spelled out, so that the bundlers of our users find and copy the files. */
const OWN_FILES: Record<string, URL> = {
  [PAGE_SCRIPT]: new URL("./netloupe-report.js", import.meta.url),
  [WORKER_SCRIPT]: new URL("./netloupe-report-worker.js", import.meta.url),
  [NOTICES]: new URL("./netloupe-notices.txt", import.meta.url),
  "netloupe.wasm": new URL("./netloupe.wasm", import.meta.url),
  ...Object.fromEntries(
    Object.entries(partUrls).map(([part, url]) => [`netloupe-${part}.bin`, url]),
  ),
};

/** These belong to the page around the viewer, or are packed with the model. */
const LEFT_BEHIND = [...FILE_ATTRIBUTES, "inputs", "chrome", "loading", "theme", "wheel"];

function attributesOf(host: Element): AttributeTexts {
  const names = ATTRIBUTE_NAMES.filter((name) => !LEFT_BEHIND.includes(name));
  return Object.fromEntries(names.map((name) => [name, host.getAttribute(name) ?? ""]));
}

async function startWorker(): Promise<CoreClient> {
  // The worker of a report's own page can make reports too.
  if (workerScript().type === "classic") return new CoreClient();
  const script = OWN_FILES[WORKER_SCRIPT] as URL;
  // A worker must be of the page's origin.
  if (script.origin === location.origin) {
    return new CoreClient({ url: script.href, type: "classic" });
  }
  const url = URL.createObjectURL(
    new Blob([await readOwnFile(script)], { type: "text/javascript" }),
  );
  const client = new CoreClient({ url, type: "classic" });
  client.signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return client;
}

export async function reportBlob(
  { state, viewer }: Explorer,
  hasWeights: boolean,
  { signal }: JobOptions,
): Promise<Blob> {
  const request = toOpenRequest(state.model?.sources ?? {});
  const settings = { attributes: attributesOf(viewer.host), annotations: state.annotations };
  const inputs = Object.fromEntries(parseInputSizes(state.inputs));
  const client = await startWorker();
  signal?.addEventListener("abort", () => client.close(signal.reason));
  try {
    signal?.throwIfAborted();
    const host = client.host as unknown as Remote<ReportHost>;
    await client.open({ ...request, profile: undefined, target: undefined }, () => {});
    const report = {
      ...settings,
      ...(await host.pack(hasWeights, inputs)),
      profile: request.profile && (await host.download(request.profile)),
      target: request.target && (await host.download(request.target)),
    };
    const pieces: Blob[] = [];
    for await (const piece of reportPieces(report, (name) => readOwnFile(OWN_FILES[name] as URL))) {
      signal?.throwIfAborted();
      pieces.push(new Blob([piece]));
    }
    return new Blob(pieces, { type: "text/html" });
  } finally {
    client.close(new Error("The report is done."));
  }
}
