// Writing SVG as text. All that comes from a model or a page passes through escaped().

export type Attributes = Record<string, string | number | undefined>;

export function escaped(text: string): string {
  return text
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

export function startTag(name: string, attributes: Attributes): string {
  let text = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    text += ` ${key}="${typeof value === "string" ? escaped(value) : value}"`;
  }
  return text;
}

/** `content` is markup. */
export function tag(name: string, attributes: Attributes, content = ""): string {
  return startTag(name, attributes) + (content ? `>${content}</${name}>` : "/>");
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
