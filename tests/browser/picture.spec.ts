// What only a browser can tell about the picture. tests/scene/ covers what decides it.
import type { Locator, Page } from "@playwright/test";
import { categoryColors, colorOf, heatTints } from "../../web/src/picture/palette.ts";
import { expect, sample, test } from "./fixtures.ts";
import { chain, custom, diamond } from "./models.ts";
import { box, canvas, node, nodes, openPage, pick, viewer, withViewer } from "./user.ts";

const tile = (page: Page) => page.locator(".nl-tile");

async function openWith(page: Page, attributes: Record<string, string>, model = diamond()) {
  await page.goto("/");
  await withViewer(page, (element, given) => void Object.assign(element, given), attributes);
  await pick(page, model);
  await expect(canvas(page)).toBeVisible();
}

async function middle(locator: Locator) {
  const { x, y, width, height } = await box(locator);
  return { x: x + width / 2, y: y + height / 2 };
}

const hostileText = `<b a="1">&amp;</b>\u001b[31m\uffff`;

for (const name of ["卷积层_第一块_权重", "Свёртка_Щит", "WWW@mmm_😀", hostileText]) {
  test(`${JSON.stringify(name)} stays text, and fits its box`, async ({ page }) => {
    await openWith(page, { show: "names attributes weights shapes" }, custom(name));
    const warp = node(page, "Warp");
    await expect(warp).toContainText(name.split("\u001b")[0] ?? "");
    const body = await box(warp.locator(".nl-body"));
    for (const words of await warp.locator("tspan").all()) {
      const { x, width } = await box(words);
      expect(x).toBeGreaterThan(body.x + 2);
      expect(x + width).toBeLessThan(body.x + body.width - 2);
    }
    const foreignElements = await withViewer(page, async (element) => {
      const text = await (await element.export("svg")).text();
      return new DOMParser()
        .parseFromString(text, "image/svg+xml")
        .querySelectorAll("parsererror, b").length;
    });
    expect(foreignElements).toBe(0);
  });
}

test("an export has the boxes, lines and labels of the live view", async ({ page }) => {
  await openPage(page);
  const { live, exported } = await withViewer(page, async (element) => {
    const parts = (root: ParentNode | null | undefined) =>
      [...(root?.querySelectorAll(".nl-body, .nl-line, .nl-label") ?? [])]
        .map((part) => ["x", "y", "width", "d"].map((name) => part.getAttribute(name)).join())
        .sort();
    const text = await (await element.export("svg")).text();
    return {
      live: parts(element.shadowRoot?.querySelector(".nl-tile")),
      exported: parts(new DOMParser().parseFromString(text, "image/svg+xml")),
    };
  });
  expect(live.length).toBeGreaterThan(14);
  expect(exported).toEqual(live);
});

test("a click on an edge lights all the edges of its value", async ({ page }) => {
  await openPage(page);
  const label = page.locator(".nl-label").nth(1);
  const value = await label.getAttribute("data-edge");
  const { x, y } = await middle(label);
  await page.mouse.click(x, y);
  await expect(viewer(page)).toHaveAttribute("value", "activated");
  const edges = page.locator(`.nl-line[data-edge="${value}"]`);
  await expect(edges.and(page.locator(":not(.selected)"))).toHaveCount(0);
  expect(await edges.count()).toBeGreaterThan(1);
});

test("a group opens and folds under the pointer", async ({ page }) => {
  await openWith(page, { groups: "all" }, chain(60));
  await page.locator("[data-group]").filter({ hasText: "block ×6" }).locator(".nl-title").click();
  const group = page.locator("[data-group]").filter({ hasText: "block2" });
  await expect(group).toContainText("10 nodes");
  const title = await middle(group.locator(".nl-title"));

  await page.mouse.click(title.x, title.y);
  await expect(page.locator(".nl-frame")).toHaveCount(2);
  await expect(node(page, "Relu").first()).toBeInViewport();
  await page.mouse.click(title.x, title.y);
  await expect(page.locator(".nl-frame")).toHaveCount(1);
  expect(await middle(group.locator(".nl-title"))).toEqual(title);
});

test("a long graph keeps its DOM small, and its far end precise", async ({ page }) => {
  await openWith(page, { groups: "none" }, chain(40_000));
  const elementCount = () => tile(page).locator("*").count();
  expect(await elementCount()).toBeLessThan(300);

  await withViewer(page, (element) => element.select("/block3999/relu5"));
  await expect(page.locator('[data-node="39995"]')).toBeInViewport();
  expect(await elementCount()).toBeLessThan(300);
  const coordinates = await tile(page).evaluate((drawing) =>
    (drawing.innerHTML.match(/(?<=\b(?:y="|[ML]-?[\d.]+ ))-?[\d.]+/g) ?? []).map(Number),
  );
  expect(coordinates.length).toBeGreaterThan(20);
  expect(Math.max(...coordinates.map(Math.abs))).toBeLessThan(50_000);

  await withViewer(page, (element) => element.fit());
  await expect(nodes(page)).toHaveCount(0);
  await expect(tile(page).locator(".nl-blocks.is-activation").first()).toBeVisible();
  expect(await elementCount()).toBeLessThan(30);
});

test("the minimap leads to a place, and leaves when all is in view", async ({ page }) => {
  await openPage(page, chain(200));
  const minimap = page.locator(".nl-minimap");
  const { x, y, width, height } = await box(minimap);
  await page.mouse.click(x + width / 2, y + height - 8);
  await expect(node(page, "Add")).toBeInViewport();
  await withViewer(page, (element) => element.fit());
  await expect(minimap).toBeHidden();
});

test("a file without edges is one numbered column, with no arrows", async ({ page }) => {
  await openPage(page, sample("rknn/network.nb"));
  await expect(page.locator(".nl-notice")).toContainText("execution order");
  await expect(nodes(page).first()).toContainText("1. ");
  await expect(page.locator(".nl-order").first()).toBeAttached();
  await expect(tile(page).locator("[data-edge]")).toHaveCount(0);
});

function channels(color: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(color.slice(start, start + 2), 16) / 255);
}

function contrast(first: number[], second: number[]): number {
  const luminance = (color: number[]) => {
    const [red = 0, green = 0, blue = 0] = color.map((channel) =>
      channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const ratio = luminance(first) / luminance(second);
  return Math.max(ratio, 1 / ratio);
}

for (const theme of ["light", "dark"] as const) {
  test(`the ${theme} palette has the contrast that WCAG AA asks for`, () => {
    const color = (name: Parameters<typeof colorOf>[0]) => channels(colorOf(name, theme));
    const tinted = (tint: number[], strength: number) =>
      color("surface").map((under, index) => under + ((tint[index] ?? 0) - under) * strength);
    for (const name of Object.keys(categoryColors) as (keyof typeof categoryColors)[]) {
      expect(contrast(color(name), color("background")), name).toBeGreaterThanOrEqual(3);
      expect(contrast(color("text"), tinted(color(name), 0.17)), name).toBeGreaterThanOrEqual(4.5);
    }
    const hottest = tinted(color("heat"), Math.max(...heatTints));
    expect(contrast(color("text"), hottest)).toBeGreaterThanOrEqual(4.5);
    expect(contrast(color("muted"), color("background"))).toBeGreaterThanOrEqual(4.5);
    expect(contrast(color("edge"), color("background"))).toBeGreaterThanOrEqual(3);
  });
}

for (const reducedMotion of ["no-preference", "reduce"] as const) {
  test(`a zoom ${reducedMotion === "reduce" ? "cuts" : "glides"} where motion is set to ${reducedMotion}`, async ({
    page,
  }) => {
    await page.emulateMedia({ reducedMotion });
    await openPage(page);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    const width = async () => (await box(node(page, "Relu"))).width;
    const before = await width();
    await canvas(page).press("+");
    const zoom = async () => {
      await page.clock.runFor(20);
      return Number(((await width()) / before).toFixed(1));
    };
    const zooms = new Set<number>();
    await expect.poll(async () => zooms.add(await zoom()).has(1.3), { intervals: [20] }).toBe(true);
    expect(zooms.has(1.1) || zooms.has(1.2)).toBe(reducedMotion !== "reduce");
  });
}
