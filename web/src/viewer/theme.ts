// Works out whether the site around the viewer is light or dark, and follows its switch.
import type { Theme } from "../picture/types.ts";
import { shadeOf, themeOfCustomColors } from "./colors.ts";

export interface PageThemes {
  site: Theme;
  /** The one that goes with the colours that the page has set, if it has. */
  custom?: Theme;
}

/** MkDocs Material; Sphinx's themes and Docusaurus; Bootstrap; Primer. */
const SWITCHES = ["data-md-color-scheme", "data-theme", "data-bs-theme", "data-color-mode"];
const SCHEMES = new Map<string | null, Theme>([
  ["dark", "dark"],
  ["slate", "dark"],
  ["light", "light"],
  ["default", "light"],
]);

const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)");

function ancestors(element: Element): Element[] {
  const found: Element[] = [];
  let node: Node | null = element.parentNode;
  for (; node; node = node.parentNode ?? (node as ShadowRoot).host) {
    if (node.nodeType === Node.ELEMENT_NODE) found.push(node as Element);
  }
  return found;
}

function switchedScheme(element: Element): Theme | undefined {
  // VitePress and Tailwind use a class.
  if (element.classList.contains("dark")) return "dark";
  return SWITCHES.map((name) => SCHEMES.get(element.getAttribute(name))).find(Boolean);
}

/** Takes the value of a `color-scheme`. */
function onlyScheme(schemes: string): Theme | undefined {
  const dark = schemes.includes("dark");
  if (dark === schemes.includes("light")) return undefined;
  return dark ? "dark" : "light";
}

function siteScheme(host: Element): Theme {
  const outward = ancestors(host);
  const meta = host.ownerDocument.querySelector("meta[name=color-scheme]");
  return (
    outward.map(switchedScheme).find(Boolean) ??
    onlyScheme(getComputedStyle(host).colorScheme) ??
    outward.map((element) => shadeOf(getComputedStyle(element).backgroundColor)).find(Boolean) ??
    onlyScheme(meta?.getAttribute("content") ?? "") ??
    (systemIsDark().matches ? "dark" : "light")
  );
}

/** Reports them now, and whenever they may have changed until the signal aborts. */
export function followPageThemes(
  host: Element,
  signal: AbortSignal,
  report: (themes: PageThemes) => void,
): void {
  const check = () => report({ site: siteScheme(host), custom: themeOfCustomColors(host) });
  const observer = new MutationObserver(check);
  const { head } = host.ownerDocument;
  if (head)
    observer.observe(head, { childList: true, subtree: true, attributeFilter: ["content"] });
  for (const ancestor of [host, ...ancestors(host)]) {
    observer.observe(ancestor, { attributeFilter: [...SWITCHES, "class", "style"] });
    // A background that fades has its new colour only at the end.
    const checkOwn = (event: Event) => event.target === ancestor && check();
    ancestor.addEventListener("transitionend", checkOwn, { signal });
  }
  systemIsDark().addEventListener("change", check, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  check();
}
