import { html, nothing } from "lit/html.js";
import type { PanelName } from "../dock.ts";
import type { Explorer } from "../explorer.ts";
import { plural } from "../format.ts";
import type { MenuName, Viewer } from "../viewer.ts";
import { fullscreenButton } from "./graph-controls.ts";
import { type IconName, icon } from "./icons.ts";
import { fileMenu, viewMenu } from "./menus.ts";

const label = (text: string) => html`<span class="label">${text}</span>`;

function menu(viewer: Viewer, name: MenuName, title: string, items: (viewer: Viewer) => unknown) {
  const open = viewer.menu === name;
  const leave = ({ currentTarget, relatedTarget }: FocusEvent) => {
    const outside = relatedTarget && !(currentTarget as Node).contains(relatedTarget as Node);
    if (open && outside) viewer.showMenu(null);
  };
  return html`<div class="menu-anchor ${name}" @focusout=${leave}>
    <button class="tool" title=${title} aria-label=${title} aria-expanded=${open}
      @click=${() => viewer.showMenu(open ? null : name)}
      >${icon(name)}${name === "view" ? label(title) : nothing}</button>
    ${open ? html`<div class="menu" role="group" aria-label=${title} tabindex="-1">${items(viewer)}</div>` : nothing}
  </div>`;
}

function tab(viewer: Viewer, name: PanelName & IconName, title: string) {
  return html`<button class="tool" title=${title} aria-label=${title} data-tab=${name}
    aria-pressed=${viewer.dock.open === name} @click=${() => viewer.togglePanel(name)}
    >${icon(name)}${label(title)}</button>`;
}

function identity(viewer: Viewer, { model }: Explorer) {
  const count = model.warnings.length;
  const warnings = html`<button class="tool alarming" title=${plural(count, "warning")}
    aria-label=${plural(count, "warning")} @click=${() => viewer.showPanel("model")}
    >${icon("warning")}<span>${count}</span></button>`;
  return html`<strong title=${model.name}>${model.name}</strong>
    <span class="tag label" title=${model.title}>${model.format.toUpperCase()}</span>
    ${count > 0 ? warnings : nothing}`;
}

function tabs(viewer: Viewer, { selection }: Explorer) {
  return html`${selection ? tab(viewer, "selection", "Selection") : nothing}
    ${tab(viewer, "model", "Model")}${tab(viewer, "find", "Find")}
    ${tab(viewer, "layers", "Layers")}${tab(viewer, "check", "Check")}
    <span class="divider"></span>
    ${menu(viewer, "view", "View", viewMenu)}`;
}

export function toolbar(viewer: Viewer) {
  const explorer = viewer.ready ? viewer.explorer : undefined;
  // It only holds its place until the graph is painted.
  if (!explorer) return html`<div class="toolbar"></div>`;
  return html`<div class="toolbar">
    ${menu(viewer, "file", "Menu", fileMenu)}
    <div class="identity">${identity(viewer, explorer)}</div>
    ${tabs(viewer, explorer)}${fullscreenButton(viewer)}
  </div>`;
}
