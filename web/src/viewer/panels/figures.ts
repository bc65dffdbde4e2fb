// What the panels of memory, a target and a part share.
import { html } from "lit/html.js";
import type { SizedValue } from "../../core/types.ts";
import type { Explorer } from "../explorer.ts";
import { byteSize, valueTitle } from "../format.ts";
import { link } from "./components.ts";

export function figure(name: string, text: string, detail = "") {
  return html`<div><dt>${name}</dt><dd><strong>${text}</strong><small>${detail}</small></dd></div>`;
}

export function sizedValueRow(explorer: Explorer, value: SizedValue) {
  const { graph } = explorer;
  const select = () => explorer.select({ graph, kind: "value", id: value.id }, { keepPanel: true });
  return html`<div class="entry spread">
      ${link(valueTitle(value), select)}
      <span class="amount">${value.bytes === null ? "unknown" : byteSize(value.bytes)}</span>
    </div>
    <p class="muted">${value.dtype} ${value.shape}</p>`;
}

/** Turns the colouring of the graph by a column on and off. */
export function heatToggle(explorer: Explorer, key: string, label: string) {
  const isOn = explorer.heat === key;
  return html`<div class="controls"><label><input type="checkbox" .checked=${isOn}
    @change=${() => explorer.setHeat(isOn ? null : key)} />${label}</label></div>`;
}
