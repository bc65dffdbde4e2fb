// What a viewer listens to: when it may take the wheel and the keys, and dropped files.
import { droppedFiles } from "./files.ts";
import { handleKey } from "./shortcuts.ts";
import type { Viewer } from "./viewer.ts";

function listenForEngagement(viewer: Viewer, signal: AbortSignal) {
  const { host } = viewer;
  const options = { signal, capture: true, passive: true };
  const engage = (engaged: boolean) => {
    if (viewer.engaged === engaged) return;
    viewer.engaged = engaged;
    viewer.redraw();
  };
  const press = (event: PointerEvent) => {
    const path = event.composedPath();
    // A finger that comes down may be about to scroll the page, so only its tap counts.
    if (!path.includes(host)) engage(false);
    else if (event.pointerType === "mouse") engage(true);
    const inMenu = path.some((part) => (part as Element).matches?.(".menu-anchor"));
    if (viewer.menu && !inMenu) viewer.showMenu(null);
  };
  host.ownerDocument.addEventListener("pointerdown", press, options);
  host.addEventListener("click", (event) => event.detail > 0 && engage(true), options);
  host.addEventListener("focusout", (event) => event.relatedTarget && engage(false), options);
  host.addEventListener("keydown", (event) => event.key === "Escape" && engage(false), options);
  host.ownerDocument.addEventListener("fullscreenchange", () => viewer.redraw(), options);
}

function listenForKeys(viewer: Viewer, signal: AbortSignal) {
  const { host, root } = viewer;
  const early = (event: Event) => handleKey(viewer, event as KeyboardEvent, "before");
  const late = (event: Event) => handleKey(viewer, event as KeyboardEvent, "after");
  root.addEventListener("keydown", early, { signal, capture: true });
  root.addEventListener("keydown", late, { signal });
  const unfocusedKey = (event: KeyboardEvent) => {
    if (!host.standalone || event.target !== host.ownerDocument.body) return;
    if (event.key.startsWith("Arrow")) viewer.focus();
    early(event);
    late(event);
  };
  host.ownerDocument.addEventListener("keydown", unfocusedKey, { signal });
}

function listenForDrops(viewer: Viewer, signal: AbortSignal) {
  const { host } = viewer;
  const onDrag = (event: DragEvent) => {
    const data = event.dataTransfer;
    if (host.chrome !== "full" || !data?.types.includes("Files")) return;
    event.preventDefault();
    viewer.dropping = event.type === "dragover";
    viewer.redraw();
    if (viewer.dropping) viewer.loader.standBy();
    if (event.type !== "drop") return;
    viewer.notices.attempt(async () => viewer.openChosen(await droppedFiles(data)));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    host.addEventListener(type, onDrag, { signal });
  }
}

export function listen(viewer: Viewer, signal: AbortSignal): void {
  listenForEngagement(viewer, signal);
  listenForKeys(viewer, signal);
  listenForDrops(viewer, signal);
}
