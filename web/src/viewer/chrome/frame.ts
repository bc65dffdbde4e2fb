// The whole of what the element shows: the toolbar, the graph, and the panel beside or below it.
import { keyed } from "lit/directives/keyed.js";
import { html, nothing } from "lit/html.js";
import type { Notice } from "../notices.ts";
import type { Panel } from "../panels/parts.ts";
import type { Viewer } from "../viewer.ts";
import { cover } from "./cover.ts";
import { graphControls } from "./graph-controls.ts";
import { iconButton } from "./icons.ts";
import { toolbar } from "./toolbar.ts";

function panel(viewer: Viewer) {
  const { open, panels, tall } = viewer.dock;
  if (!open || !panels || viewer.host.chrome === "none") return nothing;
  // It only holds its place until the graph is painted.
  if (!viewer.ready) return html`<div class="panel"></div>`;
  const shown: Panel = panels[open];
  const body = html`<div class="panel-body" tabindex="0" role="group" aria-labelledby="panel-title"
    >${shown.render()}</div>`;
  const resize = () => {
    viewer.dock.tall = !tall;
    viewer.redraw();
  };
  return html`<div class="panel" data-panel=${open} ?data-tall=${tall}>
    <div class="panel-head">
      <h2 id="panel-title">${shown.title}</h2>
      <span class="sheet-size">${iconButton(tall ? "down" : "up", tall ? "Shrink panel" : "Enlarge panel", resize)}</span>
      ${iconButton("close", "Close panel", () => viewer.showPanel(null))}
    </div>
    ${keyed([open, shown.key].join(), body)}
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

export function frame(viewer: Viewer) {
  const { host, canvas, ready } = viewer;
  return html`<div class="frame ${viewer.theme}" tabindex="-1" ?data-passive=${viewer.passive}
    ?data-engaged=${viewer.engaged && !host.standalone} ?data-dropping=${viewer.dropping}>
    ${host.chrome === "full" ? toolbar(viewer) : nothing}
    <div class="body">
      <div class="stage" ?inert=${!viewer.explorer}>
        ${ready ? graphControls(viewer) : nothing}${canvas.element}
        <div class="notices" role="status">
          ${[...viewer.notices.shown].map((shown) => notice(viewer, shown))}
        </div>
      </div>
      ${panel(viewer)}
      ${ready ? nothing : cover(viewer)}
    </div>
  </div>`;
}
