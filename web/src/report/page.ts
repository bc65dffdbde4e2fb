// The script of a report's page: the whole viewer, run from the files that html.ts wrote beside it.
import { messageOf } from "../core/errors.ts";
import { NetloupeViewer, supplyOwnFiles } from "../inline.ts";
import {
  IN_REPORT,
  NOTICES,
  PAGE_SCRIPT,
  type ReportRole,
  SETTINGS,
  type Settings,
  STAND_IN_TYPE,
  WORKER_SCRIPT,
} from "./contents.ts";

const main = document.querySelector("main") as HTMLElement;

const download = async (url: string) => (await fetch(url)).blob();

async function read(key: string): Promise<Blob> {
  // It is needed to make a report of another model from here.
  if (key === PAGE_SCRIPT) {
    return download((document.querySelector("script[src]") as HTMLScriptElement).src);
  }
  const elements = [...document.querySelectorAll(`script[data-file="${key}"]`)];
  const pieces = elements.map(({ textContent }) => download(`data:;base64,${textContent}`));
  const packed = new Blob(await Promise.all(pieces));
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

async function readForWorker(key: string) {
  const bytes = new Uint8Array(await (await read(key)).arrayBuffer());
  return { bytes, size: bytes.length, version: "" };
}

async function start(): Promise<void> {
  const [settings, worker, notices] = await Promise.all([
    read(SETTINGS),
    read(WORKER_SCRIPT),
    read(NOTICES),
  ]);
  const { names, attributes, annotations }: Settings = JSON.parse(await settings.text());
  const script = new Blob([`self.${IN_REPORT} = true;\n`, worker], { type: "text/javascript" });
  const fileOf = (role: ReportRole) => {
    const name = names[role];
    return name === undefined ? undefined : new File([], name, { type: STAND_IN_TYPE + role });
  };
  document.querySelector("footer a")?.setAttribute("href", URL.createObjectURL(notices));
  supplyOwnFiles({
    workerUrl: URL.createObjectURL(script),
    // Chromium starts no module worker from a blob on a file:// page.
    workerType: "classic",
    read: async (name) => (await read(name)).arrayBuffer(),
    relay: readForWorker,
  });

  const viewer = new NetloupeViewer();
  viewer.standalone = true;
  for (const [name, text] of Object.entries(attributes)) if (text) viewer.setAttribute(name, text);
  viewer.annotations = annotations ?? null;
  main.replaceChildren(viewer);
  const others = {
    compare: fileOf("compare"),
    profile: fileOf("profile"),
    target: fileOf("target"),
  };
  // The viewer shows a failure itself.
  viewer.open(fileOf("src") as File, others).catch(() => {});
}

start().catch((error) => {
  const message = document.createElement("p");
  message.textContent = `This report is damaged, or the browser is too old for it (${messageOf(error)}).`;
  main.replaceChildren(message);
});
