// The choice among the models of a folder or an archive.
import { html, nothing } from "lit/html.js";
import type { Explorer } from "../explorer.ts";
import { breakable, link, section } from "./components.ts";
import { pagedList } from "./paged.ts";

export function otherModels(explorer: Explorer) {
  const choices = explorer.state.model?.choices;
  if (!choices || choices.entries.length < 2) return nothing;
  const { entries, open, wasChosen } = choices;
  const row = (entry: string) =>
    html`<div class="entry">${
      entry === open
        ? html`<span>${breakable(entry)} <span class="muted">(shown)</span></span>`
        : link(entry, () => explorer.viewer.openEntry(entry))
    }</div>`;
  const question = html`<p>There are several models here. Which do you want to see?</p>`;
  return section(
    "Models",
    [wasChosen ? nothing : question, pagedList(entries, row, 12)],
    entries.length,
  );
}
