// The whole of what the element shows: the toolbar, the graph, and the panel beside or below it.
import { html, nothing } from "lit/html.js";
import type { Dock } from "../dock.ts";
import type { Explorer } from "../explorer.ts";
import type { Notice } from "../notices.ts";
import { hasTwoPictures, type PanelName } from "../state.ts";
import type { Viewer } from "../viewer.ts";
import { cover, openingState } from "./cover.ts";
import { graphControls } from "./graph-controls.ts";
import { iconButton } from "./icons.ts";
import { keyed } from "./keyed.ts";
import { toolbar } from "./toolbar.ts";

function panel(viewer: Viewer, dock: Dock, name: PanelName) {
  const shown = dock.panel(name);
  // It holds its place while its code loads.
  if (!shown) return html`<div class="panel" data-panel=${name} ?data-tall=${dock.tall}></div>`;
  const { tall } = dock;
  const body = html`<div class="panel-body" tabindex="0" role="group" aria-labelledby="panel-title"
    >${shown.render()}</div>`;
  const resize = () => {
    dock.tall = !tall;
    viewer.redraw();
  };
  const sizeButton = iconButton(
    tall ? "down" : "up",
    tall ? "Shrink panel" : "Enlarge panel",
    resize,
  );
  return html`<div class="panel" data-panel=${name} ?data-tall=${tall}>
    <div class="panel-head">
      <h2 id="panel-title">${shown.title}</h2>
      <span class="sheet-size">${sizeButton}</span>
      ${iconButton("close", "Close panel", () => viewer.showPanel(null))}
    </div>
    ${keyed([name, shown.key].join(), body)}
  </div>`;
}

function notice(viewer: Viewer, shown: Notice) {
  const { text, abort, progress } = shown;
  return html`<div class="notice">
    <span>${text}</span>
    ${abort ? html`<progress aria-label=${text} value=${progress ?? nothing}></progress>` : nothing}
    ${iconButton("close", abort ? "Cancel" : "Dismiss", () => viewer.notices.dismiss(shown))}
  </div>`;
}

function notices(viewer: Viewer) {
  return html`<div class="notices" role="status">
    ${[...viewer.notices.shown].map((shown) => notice(viewer, shown))}
  </div>`;
}

function workspace(viewer: Viewer, explorer: Explorer, dock: Dock) {
  const second = explorer.compared ? dock.panel("compare")?.secondCanvasArea?.() : nothing;
  return html`<div class="canvas-areas" ?data-two=${hasTwoPictures(explorer)}><div class="canvas-area">
      ${graphControls(viewer, explorer)}${explorer.canvas.element}
      <div class="over-model">${openingState(viewer)}</div>
      ${notices(viewer)}
    </div>${second}</div>
    ${viewer.panel ? panel(viewer, dock, viewer.panel) : nothing}`;
}

export function frame(viewer: Viewer) {
  const { host, explorer, dock } = viewer;
  const body =
    explorer && dock
      ? keyed(explorer, workspace(viewer, explorer, dock))
      : [cover(viewer), notices(viewer)];
  return html`<div class="frame ${viewer.theme}" tabindex="-1" ?data-passive=${viewer.passive}
    ?data-engaged=${viewer.engaged && !host.standalone} ?data-dropping=${viewer.dropping}>
    ${host.chrome === "full" ? toolbar(viewer) : nothing}
    <div class="body">
      ${body}
    </div>
  </div>`;
}
