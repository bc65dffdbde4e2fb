// The page as an installed app, which works offline and opens files from the file manager.
import type { NetloupeViewer } from "../netloupe.ts";

const QUIET_MILLISECONDS = 3000;

interface LaunchQueue {
  setConsumer(consume: (launch: { files: FileSystemFileHandle[] }) => void): void;
}

/** A service worker outlives its server, and a local port may serve something else tomorrow. */
function mayInstall(): boolean {
  const isLocal = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(location.hostname);
  const isAsked = new URLSearchParams(location.search).has("app");
  return "serviceWorker" in navigator && (!isLocal || isAsked);
}

async function offerInstalling(): Promise<void> {
  await navigator.serviceWorker.register("service-worker.js");
  const link = document.createElement("link");
  document.head.append(Object.assign(link, { rel: "manifest", href: "app.webmanifest" }));
}

/** Storing the app downloads all of it, which must not compete with a model. */
function whenQuiet(viewer: NetloupeViewer, work: () => void): void {
  const done = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      done.abort();
      work();
    }, QUIET_MILLISECONDS);
  };
  viewer.addEventListener("progress", () => clearTimeout(timer), done);
  viewer.addEventListener("load", wait, done);
  viewer.addEventListener("error", wait, done);
  if (!viewer.src) wait();
}

export function actAsApp(viewer: NetloupeViewer): void {
  const launchQueue: LaunchQueue | undefined = Reflect.get(globalThis, "launchQueue");
  launchQueue?.setConsumer(async ({ files }) => {
    const given = await Promise.all(files.map((handle) => handle.getFile()));
    // The viewer shows a failure itself.
    if (given.length > 0) viewer.open(given).catch(() => {});
  });
  // The servers of `netloupe view` and of the Python package don't have the service worker.
  if (mayInstall()) whenQuiet(viewer, () => offerInstalling().catch(() => {}));
}
