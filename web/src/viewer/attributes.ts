// The element's attributes, each declared once. A page can watch them to learn what the user
// changed, and those with a `parameter` make up a link.
import { defaultViewOptions, type ViewOptions } from "../picture/types.ts";

export interface Attribute {
  /** The first is the default, which also stands in for an unknown keyword. */
  keywords?: readonly string[];
  /** Its name in a link. Such an attribute describes one model, so the next doesn't inherit it. */
  parameter?: string;
  /** Its items are apart by spaces, and its parameter is repeated. */
  isList?: boolean;
}

const TABLE = {
  src: { parameter: "url" },
  companions: { parameter: "companion", isList: true },
  metadata: { parameter: "metadata", isList: true },
  compare: { parameter: "compare" },
  profile: { parameter: "profile" },
  target: { parameter: "target" },
  inputs: { parameter: "input", isList: true },
  graph: { parameter: "graph" },
  node: { parameter: "node" },
  value: { parameter: "value" },
  groups: { parameter: "groups", keywords: ["auto", "none", "all"] },
  simplify: { parameter: "simplify", keywords: ["auto", "on", "off"] },
  show: {},
  theme: { keywords: ["auto", "light", "dark"] },
  direction: { keywords: ["vertical", "horizontal"] },
  wheel: { keywords: ["scroll", "zoom"] },
  chrome: { keywords: ["full", "minimal", "none"] },
  loading: { keywords: ["lazy", "eager"] },
} as const satisfies Record<string, Attribute>;

export type AttributeName = keyof typeof TABLE;
export const ATTRIBUTES: Record<AttributeName, Attribute> = TABLE;
export const ATTRIBUTE_NAMES = Object.keys(TABLE) as AttributeName[];
export const LINK_ATTRIBUTES = ATTRIBUTE_NAMES.filter((name) => ATTRIBUTES[name].parameter);

/** The text of some attributes, with "" for one that is absent. */
export type AttributeTexts = Partial<Record<AttributeName, string>>;

/** What the attributes mean, with their defaults applied. */
export type Settings = {
  -readonly [Name in AttributeName]: (typeof TABLE)[Name] extends {
    keywords: readonly (infer Keyword)[];
  }
    ? Keyword
    : string;
};

export const DETAILS = ["attributes", "weights", "names", "shapes"] as const;
export type Detail = (typeof DETAILS)[number];
const DEFAULT_DETAILS = DETAILS.filter((detail) => defaultViewOptions[detail]).join(" ");

export const words = (list: string) => list.split(/\s+/).filter(Boolean);

/** Joins the items of a list. A space inside one is written as in a URL. */
export const listOf = (items: string[]) =>
  items.map((item) => item.replaceAll(" ", "%20")).join(" ");

function meaningOf(name: AttributeName, text: string): string {
  const { keywords } = ATTRIBUTES[name];
  if (keywords)
    return keywords.find((word) => word === text.trim().toLowerCase()) ?? `${keywords[0]}`;
  return text || (name === "show" ? DEFAULT_DETAILS : "");
}

export function settingsOf(element: Element, overrides: AttributeTexts = {}): Settings {
  const entries = ATTRIBUTE_NAMES.map((name) => [
    name,
    meaningOf(name, overrides[name] ?? element.getAttribute(name) ?? ""),
  ]);
  return Object.fromEntries(entries);
}

export function writeAttribute(element: Element, name: string, text: string | null | undefined) {
  if (text) element.setAttribute(name, text);
  else element.removeAttribute(name);
}

// A server that renders the page imports this module too.
const Base = (globalThis.HTMLElement ?? Object) as new () => HTMLElement & Settings;

/** An element with a property for each attribute. */
export class ViewerAttributes extends Base {
  static readonly observedAttributes = [...ATTRIBUTE_NAMES, "standalone"];

  /** The viewer is the whole page, so it takes the wheel and the keys without a click. */
  get standalone(): boolean {
    return this.hasAttribute("standalone");
  }

  set standalone(on: boolean) {
    this.toggleAttribute("standalone", Boolean(on));
  }
}

for (const name of ATTRIBUTE_NAMES) {
  Object.defineProperty(ViewerAttributes.prototype, name, {
    configurable: true,
    get(this: Element) {
      return meaningOf(name, this.getAttribute(name) ?? "");
    },
    set(this: Element, text: string | null | undefined) {
      writeAttribute(this, name, text);
    },
  });
}

export function viewOptions({ show, direction, groups, simplify }: Settings): ViewOptions {
  const shown = show.toLowerCase().split(/[\s,]+/);
  const has = (detail: Detail) => shown.includes(detail);
  return {
    attributes: has("attributes"),
    weights: has("weights"),
    names: has("names"),
    shapes: has("shapes"),
    direction,
    groups,
    simplify,
  };
}

export function toggleDetail(element: ViewerAttributes, toggled: Detail): void {
  const options = viewOptions(element);
  options[toggled] = !options[toggled];
  element.show = DETAILS.filter((detail) => options[detail]).join(" ") || "none";
}
