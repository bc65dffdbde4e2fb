// Keeps the page's address and the viewer's attributes in step, so that links and Back work.

/** The query parameter of each attribute. */
const PARAMETERS = {
  src: "url",
  companions: "companion",
  metadata: "metadata",
  graph: "graph",
  node: "node",
  value: "value",
  groups: "groups",
};
/** These hold several URLs: apart by spaces in the attribute, and repeated in the address. */
const LISTS = ["companions", "metadata"];
const PLACE = ["graph", "node", "value"];

export const ADDRESSED = Object.keys(PARAMETERS);

function attributeText(query: URLSearchParams, attribute: string, parameter: string): string {
  if (!LISTS.includes(attribute)) return query.get(parameter) ?? "";
  return query
    .getAll(parameter)
    .map((url) => url.replaceAll(" ", "%20"))
    .join(" ");
}

export function readAddress(viewer: Element): void {
  const query = new URLSearchParams(location.search);
  for (const [attribute, parameter] of Object.entries(PARAMETERS)) {
    const text = attributeText(query, attribute, parameter);
    // The place is set even if it is the same, or the viewer would drop it with the last model.
    if (!text) viewer.removeAttribute(attribute);
    else if (text !== viewer.getAttribute(attribute) || PLACE.includes(attribute)) {
      viewer.setAttribute(attribute, text);
    }
  }
}

export function writeAddress(viewer: Element): void {
  const address = new URL(location.href);
  const query = address.searchParams;
  const changed = Object.entries(PARAMETERS).filter(
    ([attribute, parameter]) =>
      (viewer.getAttribute(attribute) ?? "") !== attributeText(query, attribute, parameter),
  );
  for (const [attribute, parameter] of changed) {
    const text = viewer.getAttribute(attribute) ?? "";
    const values = LISTS.includes(attribute) ? text.split(" ") : [text];
    query.delete(parameter);
    for (const value of values.filter(Boolean)) query.append(parameter, value);
  }
  if (changed.length > 0) history.pushState(null, "", address);
}
