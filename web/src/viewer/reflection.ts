// Writes the state to the element's attributes, and tells the user's changes from the page's.
import { type AttributeName, type AttributeTexts, writeAttribute } from "./attributes.ts";
import { describeSources } from "./sources.ts";
import { pendingOpening, type State } from "./state.ts";

export function viewAttributes({ place, inputs }: State): AttributeTexts {
  const { graph, node, value } = place ?? {};
  return place ? { graph: graph ?? "", node: node ?? "", value: value ?? "", inputs } : { inputs };
}

/** The attributes that follow from the state. The others are settings, and are their own state. */
function describe(state: State): AttributeTexts {
  const { model, opening } = state;
  if (!model) return opening ? describeSources(opening.request.sources) : {};
  // They may describe either model, until it is known which of the two it will be.
  if (pendingOpening(state)) return {};
  return { ...describeSources(model.sources), ...viewAttributes(state) };
}

export class Reflection {
  readonly #host: Element;
  #isWriting = false;
  /** The attributes whose text is the user's, each with the text that the page had given it. */
  readonly #pageTexts = new Map<AttributeName, string>();
  /** Those that the page has changed in this task. They take effect together. */
  readonly #changed = new Set<AttributeName>();
  #holds = 0;

  constructor(host: Element) {
    this.#host = host;
  }

  /** Call it for each change of an attribute. */
  noteChange(name: AttributeName): void {
    if (this.#isWriting) return;
    this.#pageTexts.delete(name);
    this.#changed.add(name);
  }

  takeChanges(): Set<AttributeName> {
    const changed = new Set(this.#changed);
    this.#changed.clear();
    return changed;
  }

  wasSetByUser(name: AttributeName): boolean {
    return this.#pageTexts.has(name);
  }

  /** The attribute as it would be if the user had done nothing. */
  pageText(name: AttributeName): string {
    return this.#pageTexts.get(name) ?? this.#text(name);
  }

  /** Sets attributes on the user's behalf. */
  write(texts: AttributeTexts): void {
    this.#isWriting = true;
    for (const [name, text] of Object.entries(texts) as [AttributeName, string][]) {
      if (text === this.#text(name)) continue;
      this.#pageTexts.set(name, this.pageText(name));
      writeAttribute(this.#host, name, text);
    }
    this.#isWriting = false;
  }

  /** A link is the user's too, but it takes effect as the page's changes do. */
  writeLink(texts: AttributeTexts): void {
    this.write(texts);
    for (const name of Object.keys(texts) as AttributeName[]) this.#changed.add(name);
  }

  /** Until the work ends the attributes are ahead of the state, and must not be written back. */
  async holdDuring(work: Promise<unknown>): Promise<void> {
    this.#holds++;
    await work.finally(() => this.#holds--);
  }

  reflect(state: State): void {
    if (this.#holds === 0 && this.#changed.size === 0) this.write(describe(state));
  }

  #text(name: AttributeName): string {
    return this.#host.getAttribute(name) ?? "";
  }
}
