import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { plural } from "../format.ts";
import { PANELS } from "../panels/index.ts";
import type { PanelName } from "../state.ts";
import type { MenuName, Viewer } from "../viewer.ts";
import { fullscreenButton } from "./graph-controls.ts";
import { icon } from "./icons.ts";

const label = (text: string) => html`<span class="label">${text}</span>`;

let menus: Record<MenuName, (viewer: Viewer) => unknown> | undefined;

async function loadMenus(viewer: Viewer) {
  const { fileMenu, viewMenu } = await import("./menus.ts");
  menus = { file: fileMenu, view: viewMenu };
  viewer.redraw();
}

function menu(viewer: Viewer, name: MenuName, title: string) {
  const open = viewer.menu === name;
  const leave = ({ currentTarget, relatedTarget }: FocusEvent) => {
    const outside = relatedTarget && !(currentTarget as Node).contains(relatedTarget as Node);
    if (open && outside) viewer.showMenu(null);
  };
  const toggle = () => {
    viewer.showMenu(open ? null : name);
    viewer.notices.attempt(() => loadMenus(viewer));
  };
  const popup = (items: unknown) =>
    html`<div class="menu" role="group" aria-label=${title} tabindex="-1">${items}</div>`;
  return html`<div class="menu-anchor ${name}" @focusout=${leave}>
    <button class="tool" title=${title} aria-label=${title} aria-expanded=${open}
      @click=${toggle}
      >${icon(name)}${name === "view" ? label(title) : nothing}</button>
    ${open && menus ? popup(menus[name](viewer)) : nothing}
  </div>`;
}

function tab(viewer: Viewer, explorer: Explorer, name: PanelName) {
  const offered = PANELS[name].tab;
  if (!offered || offered.isOffered?.(explorer) === false) return nothing;
  const { title } = offered;
  return html`<button class="tool" title=${title} aria-label=${title} data-tab=${name}
    aria-pressed=${viewer.panel === name} @click=${() => viewer.togglePanel(name)}
    >${icon(offered.icon)}${label(title)}</button>`;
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

function tabs(viewer: Viewer, explorer: Explorer) {
  const names = Object.keys(PANELS) as PanelName[];
  return html`<div class="tabs">${names.map((name) => tab(viewer, explorer, name))}</div>
    <span class="divider"></span>
    ${menu(viewer, "view", "View")}`;
}

export function toolbar(viewer: Viewer) {
  const explorer = viewer.explorer;
  // It only holds its place until the graph is painted.
  if (!explorer) return html`<div class="toolbar"></div>`;
  return html`<div class="toolbar">
    ${menu(viewer, "file", "Menu")}
    <div class="identity">${identity(viewer, explorer)}</div>
    ${tabs(viewer, explorer)}${fullscreenButton(viewer)}
  </div>`;
}
