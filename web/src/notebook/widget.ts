// The notebook's widget, for anywidget. python/netloupe/_widget.py is the other end.
// A notebook may save this script with each widget, so it is small, and gets the viewer itself from
// the kernel.
import type { NetloupeViewer } from "../netloupe.ts";
import { connect, loadViewer, type WidgetModel } from "./kernel.ts";

/** Calls `apply` now and whenever Python changes the trait, until the signal aborts. */
function follow(model: WidgetModel, trait: string, signal: AbortSignal, apply: () => void) {
  apply();
  model.on(`change:${trait}`, apply);
  signal.addEventListener("abort", () => model.off(`change:${trait}`, apply));
}

function createViewer(model: WidgetModel, folder: string, signal: AbortSignal): NetloupeViewer {
  const viewer = document.createElement("netloupe-viewer");
  // JupyterLab would take keys such as "a" and "x" for commands on the cell.
  viewer.dataset.lmSuppressShortcuts = "true";
  for (const [role, address] of Object.entries(model.get("_files"))) {
    viewer.setAttribute(role, folder + address);
  }
  let applied: Record<string, string> = {};
  follow(model, "attributes", signal, () => {
    const attributes = model.get("attributes");
    for (const name of Object.keys({ ...applied, ...attributes })) {
      const text = attributes[name];
      if (text === undefined) viewer.removeAttribute(name);
      else if (text !== applied[name]) viewer.setAttribute(name, text);
    }
    applied = attributes;
  });
  follow(model, "height", signal, () => {
    viewer.style.height = `${model.get("height")}px`;
  });
  follow(model, "annotations", signal, () => {
    viewer.annotations = model.get("annotations");
  });
  const onMessage = ({ select }: { select?: string }) => select && viewer.select(select);
  model.on("msg:custom", onMessage);
  signal.addEventListener("abort", () => model.off("msg:custom", onMessage));
  viewer.addEventListener("select", ({ detail }) => {
    model.set("selection", detail.selection);
    model.save_changes();
  });
  return viewer;
}

function render({ model, el }: { model: WidgetModel; el: HTMLElement }) {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const folder = connect(model, signal);
  el.textContent = "Waiting for the kernel…";
  loadViewer().then(
    () => signal.aborted || el.replaceChildren(createViewer(model, folder, signal)),
    (error: Error) => el.replaceChildren(error.message),
  );
  return () => lifetime.abort();
}

export default { render };
