// Works out whether the site around the viewer is light or dark, and follows its switch.
export type Scheme = "light" | "dark";

/** MkDocs Material; Sphinx's themes and Docusaurus; Bootstrap; Primer. */
const SWITCHES = ["data-md-color-scheme", "data-theme", "data-bs-theme", "data-color-mode"];
const SCHEMES = new Map<string | null, Scheme>([
  ["dark", "dark"],
  ["slate", "dark"],
  ["light", "light"],
  ["default", "light"],
]);

const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)");

function ancestors(element: Element): Element[] {
  const found: Element[] = [];
  let node: Node | null = element.parentNode;
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (node instanceof Element) found.push(node);
  }
  return found;
}

function switchedScheme(element: Element): Scheme | undefined {
  // VitePress and Tailwind use a class.
  if (element.classList.contains("dark")) return "dark";
  return SWITCHES.map((name) => SCHEMES.get(element.getAttribute(name))).find(Boolean);
}

function declaredScheme(element: Element): Scheme | undefined {
  const { colorScheme } = getComputedStyle(element);
  const dark = colorScheme.includes("dark");
  if (dark === colorScheme.includes("light")) return undefined;
  return dark ? "dark" : "light";
}

function backgroundScheme(element: Element): Scheme | undefined {
  const opaque = /^rgb\((\d+), (\d+), (\d+)\)/.exec(getComputedStyle(element).backgroundColor);
  if (!opaque) return undefined;
  const sum = opaque.slice(1).reduce((total, channel) => total + Number(channel), 0);
  return sum < 3 * 128 ? "dark" : "light";
}

function siteScheme(host: Element): Scheme {
  const outward = ancestors(host);
  return (
    outward.map(switchedScheme).find(Boolean) ??
    declaredScheme(host) ??
    outward.map(backgroundScheme).find(Boolean) ??
    (systemIsDark().matches ? "dark" : "light")
  );
}

/** Reports the site's scheme now, and whenever it may have changed until the signal aborts. */
export function followSiteScheme(
  host: Element,
  signal: AbortSignal,
  report: (scheme: Scheme) => void,
): void {
  const check = () => report(siteScheme(host));
  const observer = new MutationObserver(check);
  for (const ancestor of ancestors(host)) {
    observer.observe(ancestor, { attributeFilter: [...SWITCHES, "class", "style"] });
    // A background that fades has its new colour only at the end.
    const checkOwn = (event: Event) => event.target === ancestor && check();
    ancestor.addEventListener("transitionend", checkOwn, { signal });
  }
  systemIsDark().addEventListener("change", check, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  check();
}
