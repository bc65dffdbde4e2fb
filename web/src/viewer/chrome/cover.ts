// What lies over the canvas until a graph is painted: the element's children, and the state of
// the opening.
import { html, nothing } from "lit/html.js";
import type { Progress } from "../../worker/protocol.ts";
import { sourceName } from "../files.ts";
import { byteSize } from "../format.ts";
import { chooseModel } from "../opening.ts";
import type { Viewer } from "../viewer.ts";
import { icon } from "./icons.ts";

const PHASES = { download: "Downloading", read: "Reading" };

const button = (label: string, action: () => void) =>
  html`<button class="button" @click=${action}>${label}</button>`;

function opening(viewer: Viewer, progress: Progress | undefined) {
  const [first] = viewer.loader.sources?.files ?? [];
  // Once the model is read, what remains is its layout.
  const bytes = viewer.explorer ? undefined : progress;
  const phase = viewer.explorer ? "Laying out" : PHASES[bytes?.phase ?? "read"];
  const fraction = bytes?.total && bytes.loaded ? bytes.loaded / bytes.total : nothing;
  const amounts = [bytes?.loaded, bytes?.loaded && bytes.total].filter(Boolean) as number[];
  return html`<div class="state opening">
    <div>
      <p role="status">${phase} <strong>${viewer.explorer?.model.name ?? (first && sourceName(first))}</strong></p>
      <progress aria-label="Opening the model" value=${fraction}></progress>
      <p class="muted">${amounts.map(byteSize).join(" of ")}</p>
    </div>
    ${button("Cancel", () => viewer.loader.cancel())}
  </div>`;
}

function failed(viewer: Viewer, message: string) {
  const { sources } = viewer.loader;
  const chosen = sources?.files.some((file) => "blob" in file);
  return html`<div class="state failed">
    ${icon("warning")}
    <div>
      <p role="alert">${message}</p>
      <div class="controls">
        ${viewer.host.chrome === "full" ? button("Open another…", () => chooseModel(viewer, "files")) : nothing}
        ${chosen ? button("Add a file…", () => viewer.addFiles()) : nothing}
        ${sources ? button("Try again", () => viewer.loader.reopen()) : nothing}
      </div>
    </div>
  </div>`;
}

function state(viewer: Viewer) {
  const { host, loader } = viewer;
  const { status } = loader;
  const offer = (text: string, action: unknown) =>
    html`<div class="state"><p>${text}</p>${action}</div>`;
  if (status.kind === "opening" && loader.isSlow) return opening(viewer, status.progress);
  if (status.kind === "failed") return failed(viewer, status.message);
  if (status.kind === "cancelled") {
    return offer(
      "Opening was cancelled.",
      button("Try again", () => loader.reopen()),
    );
  }
  if (status.kind !== "empty" || host.firstElementChild || host.chrome !== "full") return nothing;
  return offer(
    "Drop a model here.",
    button("Open model…", () => chooseModel(viewer, "files")),
  );
}

export function cover(viewer: Viewer) {
  return html`<div class="cover" ?data-bare=${!viewer.host.firstElementChild}
    ?data-opening=${viewer.loader.status.kind === "opening"}>
    <slot></slot>${state(viewer)}
  </div>`;
}
