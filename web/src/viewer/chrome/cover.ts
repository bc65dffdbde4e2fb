// What shows while there is no graph, and the state of a model that is being opened.
import { html, nothing } from "lit/html.js";
import { byteSize } from "../format.ts";
import { sourceName } from "../sources.ts";
import type { Opening } from "../state.ts";
import type { Viewer } from "../viewer.ts";
import { icon, iconButton } from "./icons.ts";

const PHASES = { download: "Downloading", read: "Reading" };

const button = (label: string, action: () => void) =>
  html`<button class="button" @click=${action}>${label}</button>`;

const offer = (text: string, action: unknown) =>
  html`<div class="state"><p>${text}</p>${action}</div>`;

function progress(viewer: Viewer, { request, phase, progress }: Opening) {
  const [file] = request.sources.src ?? [];
  const bytes = phase === "layout" ? undefined : progress;
  const doing = phase === "layout" ? "Laying out" : PHASES[bytes?.phase ?? "read"];
  const fraction = bytes?.total && bytes.loaded ? bytes.loaded / bytes.total : nothing;
  const amounts = [bytes?.loaded, bytes?.loaded && bytes.total].filter(Boolean) as number[];
  return html`<div class="state opening">
    <div>
      <p role="status">${doing} <strong><bdi>${file && sourceName(file)}</bdi></strong></p>
      <progress aria-label="Opening the model" value=${fraction}></progress>
      <p class="muted">${amounts.map(byteSize).join(" of ")}</p>
    </div>
    ${button("Cancel", () => viewer.loader.cancel())}
  </div>`;
}

function failure(viewer: Viewer, { request, message }: Opening) {
  const { loader, explorer, host } = viewer;
  const wasChosen = !explorer && request.sources.src?.some((file) => "blob" in file);
  return html`<div class="state failed">
    ${icon("warning")}
    <div>
      <p role="alert">${message}</p>
      <div class="controls">
        ${host.chrome === "full" ? button("Open another…", () => viewer.chooseModel("files")) : nothing}
        ${wasChosen ? button("Add a file…", () => viewer.addFiles("companions")) : nothing}
        ${button("Try again", () => loader.retry())}
      </div>
    </div>
    ${explorer ? iconButton("close", "Dismiss", () => loader.cancel()) : nothing}
  </div>`;
}

export function openingState(viewer: Viewer) {
  const { opening } = viewer.state;
  if (opening?.phase === "failed") return failure(viewer, opening);
  if (opening?.phase === "cancelled") {
    return offer(
      "Opening was cancelled.",
      button("Try again", () => viewer.loader.retry()),
    );
  }
  return opening?.isSlow ? progress(viewer, opening) : nothing;
}

export function cover(viewer: Viewer) {
  const { host, state } = viewer;
  const isBare = !host.firstElementChild;
  const isBusy = state.opening?.phase === "reading" || state.opening?.phase === "layout";
  const invitation = offer(
    "Drop a model here.",
    button("Open model…", () => viewer.chooseModel("files")),
  );
  return html`<div class="cover" ?data-bare=${isBare} ?data-opening=${isBusy}>
    <slot></slot>${isBare && !state.opening && host.chrome === "full" ? invitation : openingState(viewer)}
  </div>`;
}
