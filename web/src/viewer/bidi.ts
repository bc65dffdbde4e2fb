// A model's text may hold characters that turn the text after them right to left, such as U+202E.
// They are spelled out wherever the viewer shows them, so that no panel has to think of it.

const CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

const spelledOut = (control: string) => `\\u${control.charCodeAt(0).toString(16)}`;

export const spellOutBidi = (text: string) => text.replace(CONTROLS, spelledOut);

export function spellOutBidiControls(node: Node): void {
  // The picture sets each name apart by itself, and is too large to look through.
  if ((node as Element).matches?.(".nl-canvas")) return;
  if (node.nodeType === Node.TEXT_NODE) {
    const shown = spellOutBidi(node.nodeValue ?? "");
    if (shown !== node.nodeValue) node.nodeValue = shown;
  }
  for (let child = node.firstChild; child; child = child.nextSibling) spellOutBidiControls(child);
}
