import { Directive, directive } from "lit/directive.js";
import { html } from "lit/html.js";

/** Lit makes new elements when it is given another template, so two like ones take turns. */
class Keyed extends Directive {
  #key: unknown;
  #isOdd = false;

  render(key: unknown, content: unknown) {
    if (key !== this.#key) this.#isOdd = !this.#isOdd;
    this.#key = key;
    return this.#isOdd ? html`${content}` : html`${content} `;
  }
}

/** Makes new elements whenever the key changes. Lit's own keyed() never frees the old ones. */
export const keyed = directive(Keyed);
