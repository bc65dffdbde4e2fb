// Between the attributes and the query of a link.
import { ATTRIBUTES, type AttributeTexts, LINK_ATTRIBUTES, listOf, words } from "./attributes.ts";

export function queryOf(element: Element): URLSearchParams {
  const query = new URLSearchParams();
  for (const name of LINK_ATTRIBUTES) {
    const { parameter = name, isList } = ATTRIBUTES[name];
    const text = element.getAttribute(name) ?? "";
    for (const item of isList ? words(text) : [text]) if (item) query.append(parameter, item);
  }
  return query;
}

export function attributesOf(query: URLSearchParams): AttributeTexts {
  const entries = LINK_ATTRIBUTES.map((name) => {
    const { parameter = name, isList } = ATTRIBUTES[name];
    return [name, isList ? listOf(query.getAll(parameter)) : (query.get(parameter) ?? "")];
  });
  return Object.fromEntries(entries);
}
