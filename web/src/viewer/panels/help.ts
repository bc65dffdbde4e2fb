import { html } from "lit/html.js";
import type { ViewerAttributes } from "../attributes.ts";
import { shortcutsOf } from "../shortcuts.ts";
import { type Panel, rows, section } from "./parts.ts";

const keyCaps = (keys: string) => keys.split(" ").map((key) => html`<kbd>${key}</kbd>`);

export const helpPanel = (host: ViewerAttributes): Panel => ({
  title: "Shortcuts",
  render: () => html`<div class="shortcuts">
    <p class="muted">They act while the viewer has focus. On a Mac, ⌘ works as Ctrl.</p>
    ${shortcutsOf(host).map(([title, shortcuts]) =>
      section(title, rows(shortcuts.map(([keys, meaning]) => [meaning, keyCaps(keys)]))),
    )}
  </div>`,
});
