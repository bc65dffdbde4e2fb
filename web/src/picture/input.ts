// What clicks and keys on the canvas mean.
import type { Point } from "./camera.ts";
import { pageScaleOf } from "./dom.ts";
import type { BoxLocation, FocusStep, Hit } from "./renderer.ts";
import type { Target } from "./types.ts";
import type { ViewportController } from "./viewport-controller.ts";

const MOUSE_REACH = 6;
const FINGER_REACH = 14;
const HOVER_MILLISECONDS = 30;
const PAN_PIXELS = 80;

export interface Actions {
  isHorizontal(): boolean;
  choose(target: Target | null): Promise<void>;
  extend(target: Target): void;
  toggleGroup(group: number): Promise<void>;
  enter(graph: number, fromNode: number): void;
  leave(): void;
  jump(value: number): Promise<void>;
  walk(step: FocusStep): Promise<void>;
}

export function listenToPointer(controller: ViewportController, actions: Actions): void {
  const { surface, gestures, tiles } = controller;
  let clicked: Promise<Hit | undefined> | undefined;
  let hoverTimer: ReturnType<typeof setTimeout> | undefined;

  function scenePoint(event: MouseEvent): Point {
    const corner = surface.getBoundingClientRect();
    const scale = gestures.camera.scale * pageScaleOf(surface);
    const { x, y } = controller.view;
    return { x: x + (event.clientX - corner.x) / scale, y: y + (event.clientY - corner.y) / scale };
  }

  async function hitTest(event: PointerEvent): Promise<Hit | undefined> {
    if (!controller.scene) return undefined;
    const point = scenePoint(event);
    const reach = event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
    return controller.run(() => controller.renderer.hitTest(point, reach / gestures.camera.scale));
  }

  async function click(event: PointerEvent): Promise<void> {
    clicked = hitTest(event);
    const hit = await clicked;
    if (!hit) return;
    const { target, subgraph } = hit;
    if (target?.kind === "group") await actions.toggleGroup(target.id);
    else if (target && (event.ctrlKey || event.metaKey || event.shiftKey)) actions.extend(target);
    else if (target && subgraph !== undefined) actions.enter(subgraph, target.id);
    else await actions.choose(target);
  }

  // It acts on what its first click met, since that click may have changed the drawing.
  async function doubleClick(): Promise<void> {
    const hit = await clicked;
    if (hit?.edge && hit.target) await actions.jump(hit.target.id);
    else if (hit?.enclosingGroup !== undefined) await actions.toggleGroup(hit.enclosingGroup);
  }

  function showHover(hit: Hit | undefined): void {
    surface.classList.toggle("nl-pointing", Boolean(hit?.target));
    surface.title = hit?.tip ?? "";
    tiles.hover(hit?.edge ? hit.target?.id : undefined);
  }

  surface.addEventListener("click", (event) => {
    if (event.detail <= 1) controller.report(click(event));
  });
  surface.addEventListener("dblclick", () => controller.report(doubleClick()));
  surface.addEventListener("pointermove", (event) => {
    clearTimeout(hoverTimer);
    if (event.buttons !== 0) return;
    hoverTimer = setTimeout(
      () => controller.report(hitTest(event).then(showHover)),
      HOVER_MILLISECONDS,
    );
  });
  surface.addEventListener("pointerleave", () => {
    clearTimeout(hoverTimer);
    showHover(undefined);
  });
}

const ARROWS: Record<string, { vertical: FocusStep; horizontal: FocusStep; x: number; y: number }> =
  {
    ArrowDown: { vertical: "onward", horizontal: "next", x: 0, y: 1 },
    ArrowUp: { vertical: "back", horizontal: "previous", x: 0, y: -1 },
    ArrowRight: { vertical: "next", horizontal: "onward", x: 1, y: 0 },
    ArrowLeft: { vertical: "previous", horizontal: "back", x: -1, y: 0 },
  };

export function listenToKeys(
  element: HTMLElement,
  controller: ViewportController,
  actions: Actions,
): void {
  const { gestures } = controller;

  function focusedPlace(): Promise<BoxLocation | null> {
    return controller.run(() => controller.renderer.step(undefined, controller.destinationView));
  }

  async function activate(enters: boolean): Promise<void> {
    const place = await focusedPlace();
    if (!place?.target) return;
    if (place.target.kind === "group") await actions.toggleGroup(place.target.id);
    else if (enters && place.subgraph !== undefined) actions.enter(place.subgraph, place.target.id);
    else if (enters && place.foldedGroup !== undefined)
      await actions.toggleGroup(place.foldedGroup);
    else await actions.choose(place.target);
  }

  /** Folds the group around the cursor, or else leaves the graph. */
  async function goOutwards(): Promise<void> {
    const enclosingGroup = (await focusedPlace())?.enclosingGroup;
    if (enclosingGroup === undefined) actions.leave();
    else await actions.toggleGroup(enclosingGroup);
  }

  async function turnPage(direction: number, isAcross: boolean): Promise<void> {
    const { width, height } = gestures.screen;
    if (actions.isHorizontal() !== isAcross) gestures.panBy(direction * (width - PAN_PIXELS), 0);
    else gestures.panBy(0, direction * (height - PAN_PIXELS));
  }

  function workFor({ key, shiftKey }: KeyboardEvent): Promise<void> | undefined {
    const arrow = ARROWS[key];
    if (arrow && shiftKey) {
      gestures.panBy(arrow.x * PAN_PIXELS, arrow.y * PAN_PIXELS);
      return Promise.resolve();
    }
    if (arrow) return actions.walk(actions.isHorizontal() ? arrow.horizontal : arrow.vertical);
    if (key === "Home" || key === "End") return actions.walk(key === "Home" ? "first" : "last");
    if (key === "PageUp" || key === "PageDown")
      return turnPage(key === "PageUp" ? -1 : 1, shiftKey);
    if (key === "Enter" || key === " ") return activate(shiftKey);
    if (key === "Backspace" && !shiftKey) return goOutwards();
    return undefined;
  }

  element.addEventListener("keydown", (event) => {
    const isOthers = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    const work = controller.scene && !isOthers ? workFor(event) : undefined;
    if (!work) return;
    event.preventDefault();
    element.classList.add("nl-walking");
    controller.report(work);
  });
  element.addEventListener("pointerdown", () => element.classList.remove("nl-walking"));
}
