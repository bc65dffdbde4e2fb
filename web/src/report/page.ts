// The script of a report's page: the whole viewer, run from the files that html.ts wrote beside it.
import { messageOf } from "../core/errors.ts";
import { NetloupeViewer, supplyOwnFiles } from "../inline.ts";
import {
  NOTICES,
  PACKED_TYPE,
  PAGE_SCRIPT,
  type ReportRole,
  SETTINGS,
  type Settings,
  WORKER_SCRIPT,
} from "./contents.ts";
import { decodeEmbedded, type EmbeddedFiles, WORKER_FILES } from "./embedded.ts";

const main = document.querySelector("main") as HTMLElement;

const files: EmbeddedFiles = {};
for (const element of document.querySelectorAll<HTMLElement>("script[data-file]")) {
  const key = element.dataset.file ?? "";
  files[key] = [...(files[key] ?? []), element.textContent];
}

async function read(key: string): Promise<Blob> {
  if (key !== PAGE_SCRIPT) return decodeEmbedded(files[key]);
  // It is needed to make a report of another model from here.
  const { src } = document.querySelector("script[src]") as HTMLScriptElement;
  return (await fetch(src)).blob();
}

async function workerScript(): Promise<Blob> {
  const parts = Object.entries(files).filter(([name]) => name.endsWith(".bin"));
  const prelude = `self.${WORKER_FILES} = ${JSON.stringify(Object.fromEntries(parts))};\n`;
  return new Blob([prelude, await read(WORKER_SCRIPT)], { type: "text/javascript" });
}

async function start(): Promise<void> {
  const { names, attributes, annotations }: Settings = JSON.parse(
    await (await read(SETTINGS)).text(),
  );
  const fileOf = async (role: ReportRole, type = "") => {
    const name = names[role];
    return name === undefined ? undefined : new File([await read(role)], name, { type });
  };
  const [script, notices, model, compare, profile, target] = await Promise.all([
    workerScript(),
    read(NOTICES),
    fileOf("src", PACKED_TYPE),
    fileOf("compare", PACKED_TYPE),
    fileOf("profile"),
    fileOf("target"),
  ]);
  document.querySelector("footer a")?.setAttribute("href", URL.createObjectURL(notices));
  supplyOwnFiles({
    workerUrl: URL.createObjectURL(script),
    // Chromium starts no module worker from a blob on a file:// page.
    workerType: "classic",
    read: async (name) => (await read(name)).arrayBuffer(),
  });

  const viewer = new NetloupeViewer();
  viewer.standalone = true;
  for (const [name, text] of Object.entries(attributes)) if (text) viewer.setAttribute(name, text);
  viewer.annotations = annotations ?? null;
  main.replaceChildren(viewer);
  // The viewer shows a failure itself.
  viewer.open(model as File, { compare, profile, target }).catch(() => {});
}

start().catch((error) => {
  const message = document.createElement("p");
  message.textContent = `This report is damaged, or the browser is too old for it (${messageOf(error)}).`;
  main.replaceChildren(message);
});
