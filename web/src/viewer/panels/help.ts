import { html } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { shortcutsOf } from "../shortcuts.ts";
import { type Panel, rows, section } from "./components.ts";

const keyCaps = (keys: string) => keys.split(" ").map((key) => html`<kbd>${key}</kbd>`);

export class HelpPanel implements Panel {
  readonly title = "Shortcuts";
  readonly #explorer: Explorer;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
  }

  render() {
    return html`<div class="shortcuts">
      <p class="muted">They act while the viewer has focus. On a Mac, ⌘ works as Ctrl.</p>
      ${shortcutsOf(this.#explorer.viewer.host).map(([title, shortcuts]) =>
        section(title, rows(shortcuts.map(([keys, meaning]) => [meaning, keyCaps(keys)]))),
      )}
    </div>`;
  }
}
