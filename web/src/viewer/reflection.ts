import type { Place } from "./api.ts";
import { writeAttribute } from "./attributes.ts";

export const PLACE_ATTRIBUTES = ["graph", "node", "value"];

/** Writes the user's doings to the element's attributes, and tells them from the page's. */
export class Reflection {
  #writing = false;
  readonly #ours = new Set<string>();

  constructor(readonly host: Element) {}

  write(attributes: Record<string, string | null | undefined>): void {
    this.#writing = true;
    for (const [name, text] of Object.entries(attributes)) {
      this.#ours.add(name);
      writeAttribute(this.host, name, text);
    }
    this.#writing = false;
  }

  writePlace({ graph, node, value }: Place): void {
    this.write({ graph, node, value });
  }

  /** Call it for each change of an attribute. True if the page made the change. */
  noteChange(name: string): boolean {
    if (!this.#writing) this.#ours.delete(name);
    return !this.#writing;
  }

  /** Removes those of the attributes that came from the user. What the page asked for stays. */
  forget(names: string[]): void {
    for (const name of names) if (this.#ours.has(name)) this.write({ [name]: null });
  }
}
