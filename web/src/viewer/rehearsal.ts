// The first rendering is slow, since the browser has yet to compile its code, parse its templates and
// load its fonts. That can happen out of sight, while the page waits for the worker's layout.
import { render } from "lit/html.js";
import { html } from "../picture/dom.ts";

let hasRehearsed = false;

export function rehearseOnce(root: ShadowRoot, content: () => unknown): void {
  if (hasRehearsed) return;
  hasRehearsed = true;
  // The request to the worker must leave first.
  setTimeout(() => {
    const probe = html("div", "body probe");
    render(content(), probe);
    root.querySelector(".body")?.append(probe);
    probe.getBoundingClientRect();
    probe.remove();
  });
}
