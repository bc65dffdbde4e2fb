// Drives each viewer from the choice of a file to the frame after the one that paints its graph.
import fs from "node:fs/promises";
import path from "node:path";
import send from "send";
import { frameWork, listen, settle, type Tab } from "./browser.ts";

export interface Viewer {
  /** Loads the page and lets it start, then gives the milliseconds that the files take. */
  open(tab: Tab, files: string[]): Promise<number>;
  /** Main-thread work per frame while the open graph is zoomed. */
  zoom(tab: Tab): Promise<number[]>;
}

/** `whenDrawn` is the text of a function that takes the callbacks for success and failure. */
async function timeOpening(tab: Tab, input: string, files: string[], whenDrawn: string) {
  await tab.page.evaluate(`window.opened = new Promise((resolve, reject) => {
    let start;
    addEventListener("change", () => (start = performance.now()), true);
    (${whenDrawn})(() => resolve(performance.now() - start), reject);
  }); 0`);
  await settle(tab);
  await tab.page.locator(input).first().setInputFiles(files, { timeout: 0 });
  return tab.page.evaluate<number>("window.opened");
}

const element = `document.querySelector("netloupe-viewer")`;
const canvas = `${element}.shadowRoot.querySelector(".nl-surface")`;

// The load event comes after the paint.
export const whenLoaded = `(done, failed) => {
  ${element}.addEventListener("load", done);
  ${element}.addEventListener("error", (event) => failed(new Error(event.detail.message)));
}`;

export function wheel(deltaY: string, ctrlKey: boolean): string {
  return `(frame) => ${canvas}.dispatchEvent(new WheelEvent("wheel", { deltaY: ${deltaY},
    ctrlKey: ${ctrlKey}, clientX: 800, clientY: 450, bubbles: true, cancelable: true }))`;
}

export const domSize = `${element}.shadowRoot.querySelectorAll("*").length`;

export async function netloupe(dist: string): Promise<Viewer & { origin: string }> {
  const origin = await listen((request, response) =>
    send(request, request.url?.split("?")[0] ?? "", { root: dist }).pipe(response),
  );
  return {
    origin,
    async open(tab, files) {
      await tab.page.goto(`${origin}/?groups=none`);
      return timeOpening(tab, "input[type=file]", files, whenLoaded);
    },
    // From the opening view out to the whole graph, and back in.
    zoom: (tab) => frameWork(tab, 240, wheel("frame < 120 ? 5 : -5", true)),
  };
}

const netronDrawn = `(done, failed) => {
  __view__.error = async (error) => failed(error);
  new MutationObserver(() => {
    if (!document.body.classList.contains("default") || !__view__.target) return;
    requestAnimationFrame(() => requestAnimationFrame(done));
  }).observe(document.body, { attributeFilter: ["class"] });
}`;

/** Netron replaces eval, which Playwright needs. */
export const KEEP_EVAL = `{
  const original = window.eval;
  Object.defineProperty(window, "eval", { get: () => original, set() {} });
}`;

/** Netron's file, without the start-up steps that would contact other hosts. */
export function withoutCallsOut(name: string, file: Buffer): Buffer | string {
  if (name !== "/browser.js") return file;
  return String(file).replace(/await (age|consent|telemetry)\(\);/g, "");
}

export async function netron(checkout: string): Promise<Viewer> {
  const root = path.join(checkout, "source");
  const script = withoutCallsOut("/browser.js", await fs.readFile(path.join(root, "browser.js")));
  const origin = await listen((request, response) => {
    const name = request.url?.split("?")[0] ?? "";
    if (name !== "/browser.js") return send(request, name, { root }).pipe(response);
    return response.writeHead(200, { "Content-Type": "text/javascript" }).end(script);
  });
  return {
    async open(tab, files) {
      await tab.page.addInitScript(KEEP_EVAL);
      await tab.page.goto(`${origin}/index.html`);
      await tab.page.waitForSelector("body.welcome:not(.spinner)");
      return timeOpening(tab, "#open-file-dialog", files, netronDrawn);
    },
    zoom: (tab) =>
      frameWork(tab, 20, "(frame) => frame < 10 ? __view__.zoomOut() : __view__.zoomIn()"),
  };
}
