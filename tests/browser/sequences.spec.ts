// Seeded random sequences of what a hurried reader and a script do. Whenever all is quiet again,
// the screen, the attributes, the link and the events must tell the same story.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, chain, diamond, file } from "./models.ts";
import { drop, publish, withViewer } from "./user.ts";

const SEEDS = process.env.NETLOUPE_SEEDS?.split(",").map(Number) ?? [1, 2];
const ROUNDS = 12;

const MODELS = [diamond(), branching(), chain(6)];
const URLS = [...MODELS.map(({ name }) => name), "absent.onnx", "stalled.onnx", "http://"];
const NAMES = ["act", "merge", "choose", "in_yes", "tail", "#0", "nope"];
const SETTINGS = [
  ["direction", "horizontal"],
  ["direction", "vertical"],
  ["show", "names"],
  ["theme", "dark"],
  ["theme", "light"],
  ["groups", "none"],
  ["graph", "yes"],
  ["node", "#0"],
  ["node", ""],
];

type Pick = <Item>(items: Item[]) => Item;

function seeded(seed: number): Pick {
  let state = seed * 7919;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length] as never;
  };
}

const set = (page: Page, [name, text]: string[]) =>
  withViewer(page, (element, texts) => void Object.assign(element, texts), { [`${name}`]: text });

/** Clicks it if it is there just now, and doesn't wait for it. */
const clickIfThere = (page: Page, selector: string) =>
  withViewer(
    page,
    (element, wanted) => element.shadowRoot?.querySelector<HTMLElement>(wanted)?.click(),
    selector,
  );

const cancel = (page: Page) => clickIfThere(page, ".state.opening button");

/** None waits for what it sets off. */
const ACTIONS: Record<string, (page: Page, pick: Pick) => Promise<unknown>> = {
  src: (page, pick) => set(page, ["src", pick(URLS)]),
  open: (page, pick) => withViewer(page, (element, url) => void element.open(url), pick(URLS)),
  drop: (page, pick) => drop(page, pick([...MODELS, file("notes.txt", Buffer.from("no model"))])),
  select: (page, pick) =>
    withViewer(page, (element, name) => void element.select(name), pick([...NAMES, null])),
  set: (page, pick) => set(page, pick(SETTINGS)),
  walk: async (page, pick) => {
    await withViewer(page, (element) =>
      element.shadowRoot?.querySelector<HTMLElement>(".nl-canvas")?.focus(),
    );
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press(pick(["Enter", "Shift+Enter", "Backspace", "Escape"]));
  },
  cancel,
  close: (page) => withViewer(page, (element) => element.close()),
  // It only knows the entries of this site, so Back never leaves the page.
  back: (page) =>
    page.evaluate("navigation.canGoBack && navigation.back().committed.then(Boolean, Boolean)"),
};

/** What disagrees, in words. */
function disagreements(page: Page) {
  return withViewer(page, async (element) => {
    // It resolves once all earlier calls have.
    await Promise.race([element.fit(), new Promise((later) => setTimeout(later, 500))]);
    const { model, src, graph, node, value } = element;
    const shown = (selector: string) => element.shadowRoot?.querySelector(selector);
    const found: string[] = [];
    const check = (what: string, left: unknown, right: unknown) => {
      if (left !== right) found.push(`${what}: ${left} and ${right}`);
    };
    const sorted = (query: string) => [...new URLSearchParams(query)].sort().join("&");
    check("link", sorted(location.search), sorted(element.query));
    check("still opening", Boolean(shown(".state.opening, [data-opening]")), false);
    check("name", shown(".identity strong")?.textContent, model?.name);
    check("title", document.title, model ? `${model.name} · netloupe` : "netloupe");
    check("theme", Boolean(shown(".frame.dark")), element.theme === "dark");
    const selection = Reflect.get(window, "selection");
    const drawn = shown("[data-node].selected")?.getAttribute("data-node");
    check("drawn selection", drawn, selection?.kind === "node" ? `${selection.id}` : undefined);
    if (!model) return found;

    check("src", src.split("/").pop() || model.name, model.name);
    const graphOnShow = shown("[aria-label=Breadcrumb] [aria-current]")?.textContent?.trim();
    // A place that the model lacks stays in the attributes, and a notice says so.
    if (shown(".notice")?.textContent?.includes("has no")) return found;
    check("graph", graphOnShow ?? "main", graph || "main");
    const name = node || value;
    check("selection", name, name.startsWith("#") ? `#${selection?.id}` : (selection?.name ?? ""));
    return found;
  });
}

for (const seed of SEEDS) {
  test(`the screen, the attributes and the link agree, with seed ${seed}`, async ({
    page,
    site,
  }) => {
    for (const model of MODELS) publish(site, model);
    site.route("/stalled.onnx", () => {});
    await page.goto("/?url=diamond.onnx");
    await withViewer(page, (element) => {
      element.addEventListener("select", ({ detail }) => Object.assign(window, detail));
    });
    const pick = seeded(seed);
    const done: string[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (let count = pick([1, 2, 3, 4]); count > 0; count--) {
        const name = pick([...Object.keys(ACTIONS), "select", "walk", "src"]);
        await ACTIONS[name]?.(page, (items) => {
          const item = pick(items);
          done.push(JSON.stringify((item as { name?: string })?.name ?? item));
          return item;
        });
        done.push(`(${name})`);
      }
      const settled = async () => {
        if (await page.locator(".state.opening", { hasText: "stalled" }).count())
          await cancel(page);
        return disagreements(page);
      };
      await expect.poll(settled, { message: done.join(" ") }).toEqual([]);
      done.push("|");
    }
  });
}
