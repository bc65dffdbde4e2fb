// Opens a model from another origin, whose every answer comes late.
import path from "node:path";
import send from "send";
import { inFreshTab, listen, settle } from "./browser.ts";
import { whenLoaded } from "./viewers.ts";

export async function openByUrl(viewer: { origin: string }, file: string, delay: number) {
  const traffic = { requests: 0, bytes: 0 };
  const origin = await listen((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    const before = request.socket.bytesWritten;
    response.on("close", () => {
      traffic.requests++;
      traffic.bytes += request.socket.bytesWritten - before;
    });
    const answer = () =>
      send(request, request.url ?? "", { root: path.dirname(file) }).pipe(response);
    setTimeout(answer, delay);
  });
  const ms = await inFreshTab(async (tab) => {
    await tab.page.goto(`${viewer.origin}/?groups=none`);
    await settle(tab);
    return tab.page.evaluate<number>(`new Promise((resolve, reject) => {
      const start = performance.now();
      (${whenLoaded})(() => resolve(performance.now() - start), reject);
      document.querySelector("netloupe-viewer").src = "${origin}/${path.basename(file)}";
    })`);
  });
  return { ms, ...traffic };
}
