// Find, trace, the view's settings, subgraphs and export.
import { expect, test } from "./fixtures.ts";
import { branching, chain } from "./models.ts";
import {
  box,
  button,
  downloaded,
  fromMenu,
  node,
  nodes,
  openPage,
  panel,
  selected,
  withViewer,
} from "./user.ts";

test("find lights up matches while typing, and steps through them", async ({ page }) => {
  await openPage(page);
  await page.keyboard.press("Control+f");
  const find = panel(page, "Find");
  await page.keyboard.type("op:s");
  await expect(page.locator("[data-node].matched")).toHaveText([/Sigmoid/]);
  await page.getByRole("searchbox").fill("attr:pads stem");
  await expect(find.getByRole("listitem")).toHaveText([/stem\s+Conv/]);
  await page.getByRole("searchbox").fill("attr:pads merge");
  await expect(find.getByRole("status")).toHaveText("No matches");

  await page.getByRole("searchbox").fill("op:l");
  await page.keyboard.press("Enter");
  await expect(selected(page)).toContainText("Relu");
  await button(find, "Next match").click();
  await expect(selected(page)).toContainText("Mul");
  await expect(find.getByRole("status")).toHaveText("2 of 2 matches");
  await button(find, "Previous match").click();
  await expect(selected(page)).toContainText("Relu");
  await page.keyboard.press("Escape");
  await expect(page.locator("[data-node].matched")).toHaveCount(0);
});

test("find goes into other graphs, and opens the groups that it needs", async ({ page }) => {
  await openPage(page, branching());
  await page.keyboard.press("/");
  await page.keyboard.type("op:neg\n");
  await expect(selected(page)).toContainText("Neg");
  await openPage(page, chain(1200));
  await page.keyboard.press("/");
  await page.keyboard.type("block77/relu3\n");
  await expect(selected(page)).toBeInViewport();
  await expect(page).toHaveURL(/node=%2Fblock77%2Frelu3/);
});

test("traces upstream and downstream of a node", async ({ page }) => {
  const dimmed = async () =>
    (await page.locator("[data-node].dimmed .nl-title").allTextContents()).sort();
  await openPage(page);
  await node(page, "Sigmoid").click();
  await button(page, "Upstream").click();
  await expect.poll(dimmed).toEqual(["Mul", "Tanh"]);
  await button(page, "Downstream").click();
  await expect.poll(dimmed).toEqual(["Conv3×3, 3→4", "Relu", "Tanh"]);
  await button(page, "Stop tracing").click();
  await expect.poll(dimmed).toEqual([]);
});

test("a selected value lights all its edges", async ({ page }) => {
  await openPage(page);
  await withViewer(page, (element) => element.select({ value: "activated" }));
  await expect(panel(page, "Value")).toContainText("Consumers 2");
  const lit = page.locator("path[data-edge].selected");
  await expect(lit.first()).toBeAttached();
  await expect(
    page.locator(`path[data-edge="${await lit.first().getAttribute("data-edge")}"]:not(.selected)`),
  ).toHaveCount(0);
  await expect(page.locator("path[data-edge]:not(.selected)").first()).toBeAttached();
});

test("opens a long graph at its input, and jumps along an edge to the far end", async ({
  page,
}) => {
  await openPage(page, chain(200));
  await button(panel(page, "Model"), "v0").click();
  await expect(page.locator(".canvas-area").getByText("v0", { exact: true })).toBeInViewport();
  await expect(node(page, "Add")).not.toBeInViewport();
  await button(page, "Jump to the other end").click();
  await expect(node(page, "Add")).toBeInViewport();
});

test("view settings change the picture, and the selection stays in place", async ({ page }) => {
  await openPage(page);
  await node(page, "Sigmoid").click();
  const before = await box(selected(page));
  await button(page, "View").click();
  await page.getByLabel("Attributes").check();
  await expect(node(page, "Conv")).toContainText("pads");
  await page.getByLabel("Weights").uncheck();
  await expect(node(page, "Conv")).not.toContainText("4×3×3×3");
  await page.getByLabel("Shapes").uncheck();
  await expect(page.locator(".canvas-area").getByText("1×3×8×8")).toHaveCount(0);
  expect(await box(selected(page))).toMatchObject({
    x: expect.closeTo(before.x, -1),
    y: expect.closeTo(before.y, -1),
  });
  await button(page, "Horizontal").click();
  await expect
    .poll(async () => (await box(node(page, "Mul"))).x - (await box(node(page, "Relu"))).x)
    .toBeGreaterThan(80);
  const { x, y } = await box(selected(page));
  expect(Math.hypot(x - before.x, y - before.y)).toBeLessThan(before.width);
});

test("the wheel scrolls, or zooms if the user prefers", async ({ page }) => {
  await openPage(page, chain(40));
  const relu = page.locator('[data-node="4"]');
  const start = await box(relu);
  await page.mouse.move(200, 300);
  await page.mouse.wheel(0, 60);
  await expect.poll(async () => (await box(relu)).y).toBeLessThan(start.y - 30);
  expect((await box(relu)).width).toBeCloseTo(start.width, 0);
  await page.keyboard.press("Control+m");
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await box(relu)).width).toBeGreaterThan(start.width * 1.05);
});

test("the selector enters a graph, and the breadcrumb restores the place", async ({ page }) => {
  await openPage(page, branching());
  const start = await box(node(page, "If"));
  await page.mouse.move(100, 400);
  await page.mouse.down();
  await page.mouse.move(180, 400);
  await page.mouse.up();
  const place = async () => Math.round((await box(node(page, "If"))).x - start.x);
  await expect.poll(place).toBe(80);

  const breadcrumb = page.getByRole("group", { name: "Breadcrumb" });
  await button(breadcrumb, "main").click();
  await panel(page, "Graphs").getByRole("button", { name: /^no / }).click();
  await expect(nodes(page)).toHaveText([/Neg/]);
  await expect(breadcrumb.getByRole("button")).toHaveText(["main", "no"]);
  await button(breadcrumb, "main").click();
  await expect.poll(place).toBe(80);
});

test("exports SVG, PNG, JSON and a tensor", async ({ page }) => {
  await openPage(page);
  const svg = await downloaded(page, () => fromMenu(page, "Export SVG"));
  expect(svg.name).toBe("diamond.svg");
  const texts = await page.evaluate((source) => {
    const picture = new DOMParser().parseFromString(source, "image/svg+xml");
    return picture.querySelector("parsererror") ? "" : picture.documentElement.textContent;
  }, svg.bytes.toString());
  expect(texts).toContain("Sigmoid");

  const png = await downloaded(page, () => page.keyboard.press("Control+Shift+E"));
  expect(png.bytes.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.bytes.readUInt32BE(20)).toBeGreaterThan(300);

  const json = await downloaded(page, () => fromMenu(page, "Export JSON"));
  expect(JSON.parse(json.bytes.toString()).graphs[0].nodes).toHaveLength(5);

  await withViewer(page, (element) => element.select({ value: "stem.weight" }));
  const npy = await downloaded(page, () => button(page, "Save .npy").click());
  expect(npy.bytes.toString("latin1")).toMatch(/^\x93NUMPY.*<f4.*\(4, 3, 3, 3,? ?\)/s);
  expect(npy.bytes.readFloatLE(npy.bytes.length - 4)).toBe(107);
});

test("a PNG too large for the canvas is scaled down, with a notice", async ({ page }) => {
  await openPage(page, chain(900));
  await downloaded(page, () => fromMenu(page, "Export PNG"));
  await expect(page.locator(".notice:visible")).toContainText(/scaled/i);
});
