// The element's attributes as properties. The attribute is the only copy of each setting, so the
// two can't disagree, and a page can watch the attributes to learn what the user changed.
import { defaultViewOptions, type ViewOptions } from "../picture/types.ts";

/** The first keyword is the default, which also stands in for an unknown one. */
const KEYWORDS = {
  theme: ["auto", "light", "dark"],
  direction: ["vertical", "horizontal"],
  groups: ["auto", "none", "all"],
  wheel: ["scroll", "zoom"],
  chrome: ["full", "minimal", "none"],
  loading: ["lazy", "eager"],
} as const;
const TEXTS = ["src", "companions", "metadata", "graph", "node", "value", "show"] as const;
export const DETAILS = ["attributes", "weights", "names", "shapes"] as const;

export type Keyword<Name extends keyof typeof KEYWORDS> = (typeof KEYWORDS)[Name][number];
export type Detail = (typeof DETAILS)[number];

export const words = (list: string) => list.split(/\s+/).filter(Boolean);

// A server that renders the page imports this module too.
const Base = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement);

export class ViewerAttributes extends Base {
  static readonly observedAttributes = [...TEXTS, ...Object.keys(KEYWORDS), "standalone"];

  /** The URL of the model. */
  declare src: string;
  /** The URLs of the model's other files, apart by spaces. */
  declare companions: string;
  /** The URLs of operator tables, apart by spaces. */
  declare metadata: string;
  /** The graph on show: its name, or "#" and its index. */
  declare graph: string;
  /** The selected node: its name, or "#" and its index. */
  declare node: string;
  /** The selected value: its name, or "#" and its index. */
  declare value: string;
  /** Any of "attributes", "weights", "names" and "shapes", apart by spaces, or "none". */
  declare show: string;
  declare theme: Keyword<"theme">;
  declare direction: Keyword<"direction">;
  declare groups: Keyword<"groups">;
  declare wheel: Keyword<"wheel">;
  declare chrome: Keyword<"chrome">;
  declare loading: Keyword<"loading">;

  /** The viewer is the whole page, so it takes the wheel and the keys without a click. */
  get standalone(): boolean {
    return this.hasAttribute("standalone");
  }

  set standalone(on: boolean) {
    this.toggleAttribute("standalone", Boolean(on));
  }
}

export function writeAttribute(element: Element, name: string, text: string | null | undefined) {
  if (text) element.setAttribute(name, text);
  else element.removeAttribute(name);
}

function reflect(name: string, read: (text: string) => string) {
  Object.defineProperty(ViewerAttributes.prototype, name, {
    configurable: true,
    get(this: Element) {
      return read(this.getAttribute(name) ?? "");
    },
    set(this: Element, text: string | null | undefined) {
      writeAttribute(this, name, text);
    },
  });
}

const defaultDetails = DETAILS.filter((detail) => defaultViewOptions[detail]).join(" ");
for (const name of TEXTS) reflect(name, (text) => text || (name === "show" ? defaultDetails : ""));
for (const [name, keywords] of Object.entries(KEYWORDS)) {
  reflect(
    name,
    (text) => keywords.find((word) => word === text.trim().toLowerCase()) ?? keywords[0],
  );
}

export function viewOptions({ show, direction, groups }: ViewerAttributes): ViewOptions {
  const shown = show.toLowerCase().split(/[\s,]+/);
  const has = (detail: Detail) => shown.includes(detail);
  return {
    attributes: has("attributes"),
    weights: has("weights"),
    names: has("names"),
    shapes: has("shapes"),
    direction,
    groups,
  };
}

export function toggleDetail(element: ViewerAttributes, toggled: Detail): void {
  const options = viewOptions(element);
  options[toggled] = !options[toggled];
  element.show = DETAILS.filter((detail) => options[detail]).join(" ") || "none";
}
