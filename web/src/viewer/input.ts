// What a viewer listens to: when it may take the wheel and the keys, and dropped files.
import { droppedFiles } from "./files.ts";
import { handleKey, isInField, type Turn } from "./shortcuts.ts";
import type { Viewer } from "./viewer.ts";

/** A finger would find no spot outside the viewer, to scroll the page by or to let go. */
function fillsScrollingPage(host: Element): boolean {
  const { scrollHeight, clientHeight } = host.ownerDocument.documentElement;
  return scrollHeight > clientHeight && host.getBoundingClientRect().height > clientHeight - 48;
}

function listenForEngagement(viewer: Viewer, signal: AbortSignal) {
  const { host } = viewer;
  const options = { signal, capture: true, passive: true };
  const engage = (engaged: boolean) => {
    if (viewer.engaged === engaged) return;
    viewer.engaged = engaged;
    viewer.redraw();
  };
  let isFinger = false;
  const engageByClick = (event: MouseEvent) => {
    if (event.detail > 0) engage(!(isFinger && fillsScrollingPage(host)));
  };
  const press = (event: PointerEvent) => {
    const path = event.composedPath();
    isFinger = event.pointerType === "touch";
    // A finger that comes down may be about to scroll the page, so only its tap counts.
    if (!path.includes(host)) engage(false);
    else if (event.pointerType === "mouse") engage(true);
    const inMenu = path.some((part) => (part as Element).matches?.(".menu-anchor"));
    if (viewer.menu && !inMenu) viewer.showMenu(null);
  };
  host.ownerDocument.addEventListener("pointerdown", press, options);
  host.addEventListener("click", engageByClick, options);
  // As when a phone is turned on its side.
  const resized = () => isFinger && fillsScrollingPage(host) && engage(false);
  host.ownerDocument.defaultView?.addEventListener("resize", resized, options);
  // A list turns its pages by itself, and what it then shows must be looked over too.
  host.addEventListener("click", () => viewer.redraw(), { signal });
  host.addEventListener("focusout", (event) => event.relatedTarget && engage(false), options);
  host.addEventListener("keydown", (event) => event.key === "Escape" && engage(false), options);
  host.ownerDocument.addEventListener("fullscreenchange", () => viewer.redraw(), options);
}

function listenForKeys(viewer: Viewer, signal: AbortSignal) {
  const { host, root } = viewer;
  /** The keys whose press was kept from the page, as their release must be too. */
  const kept = new Set<string>();
  const keyDown = (turn: Turn) => (event: Event) => {
    if (!handleKey(viewer, event as KeyboardEvent, turn)) return;
    kept.add((event as KeyboardEvent).code);
    event.stopPropagation();
  };
  const [early, late] = [keyDown("before"), keyDown("after")];
  const keepAgain = (event: Event) => {
    const { code } = event as KeyboardEvent;
    if (kept.has(code)) event.stopPropagation();
    if (event.type === "keyup") kept.delete(code);
  };
  root.addEventListener("keypress", keepAgain, { signal });
  root.addEventListener("keyup", keepAgain, { signal });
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

/** Ctrl+C copies the selection's name, unless there is text to copy. It needs no permission. */
function listenForCopy(viewer: Viewer, signal: AbortSignal) {
  const { host, root } = viewer;
  const page = host.ownerDocument;
  const copy = (event: Event) => {
    const name = viewer.state.selected?.name;
    const hasKeys = root.activeElement || (host.standalone && page.activeElement === page.body);
    if (!name || !hasKeys || isInField(event) || page.getSelection()?.toString()) return;
    event.preventDefault();
    if (event.type !== "copy") return;
    (event as ClipboardEvent).clipboardData?.setData("text/plain", name);
    viewer.notices.flash(`Copied ${name}`);
  };
  // Safari offers to copy nothing unless "beforecopy" is cancelled.
  for (const type of ["beforecopy", "copy"]) page.addEventListener(type, copy, { signal });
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
  listenForCopy(viewer, signal);
  listenForDrops(viewer, signal);
}
