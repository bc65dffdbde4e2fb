// Keeps one whole version of the page, so that it works offline. scripts/lib/app.ts lists its files.
//
// A new version is stored beside the old one, and takes over only when no window of the old one is
// left. So a page never gets a file of another version, however late it asks for it.

/** By address from the page, each with the hash of its content. */
declare const APP_FILES: Record<string, string>;
declare const APP_VERSION: string;

interface LifecycleEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const folder = new URL(".", location.href).href;
// A site may hold several copies of the page.
const cachePrefix = `netloupe ${folder} `;
const cacheName = cachePrefix + APP_VERSION;

/** The hashes make this fail on a site that is halfway through an update. The browser tries again. */
async function storeFiles(): Promise<void> {
  const requests = Object.entries(APP_FILES).map(
    ([name, integrity]) => new Request(folder + name, { integrity, cache: "no-cache" }),
  );
  await (await caches.open(cacheName)).addAll(requests);
}

async function deleteOtherVersions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
  }
}

function ownFileName({ url, method }: Request): string | undefined {
  if (method !== "GET" || !url.startsWith(folder)) return undefined;
  const name = url.slice(folder.length).replace(/[?#].*/, "");
  if (name === "index.html") return "";
  return Object.hasOwn(APP_FILES, name) ? name : undefined;
}

addEventListener("install", (event) => (event as LifecycleEvent).waitUntil(storeFiles()));
addEventListener("activate", (event) => (event as LifecycleEvent).waitUntil(deleteOtherVersions()));

// Models, and all else that is not the page's own, pass by and are never stored.
addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  const name = ownFileName(request);
  if (name === undefined) return;
  const stored = caches.match(folder + name, { cacheName, ignoreVary: true });
  (event as FetchEvent).respondWith(stored.then((response) => response ?? fetch(request)));
});

export {};
