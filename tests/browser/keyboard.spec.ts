// The keyboard keeps its place, and Find finds what is on screen.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, chain, diamond } from "./models.ts";
import {
  button,
  canvas,
  node,
  nodes,
  openPage,
  painted,
  panel,
  publish,
  selected,
  viewer,
} from "./user.ts";

const spoken = (page: Page) => page.locator(".nl-live-region");
const groups = (page: Page) => page.locator("[data-group]");

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function find(page: Page, query: string) {
  await page.keyboard.press("Control+f");
  await page.keyboard.type(query);
}

for (const groupsMode of ["none", "all"]) {
  test(`Backspace returns to the node that was entered, with groups=${groupsMode}`, async ({
    page,
    site,
  }) => {
    await page.goto(`/?url=${publish(site, branching())}&groups=${groupsMode}`);
    await canvas(page).focus();
    await press(page, "Home", "ArrowDown", "Shift+Enter");
    await expect(node(page, "Exp")).toBeVisible();
    await expect(spoken(page)).toContainText("yes");
    await press(page, "Backspace");
    await expect(spoken(page)).toContainText(/main.*If/);
    await press(page, "Enter");
    await expect(viewer(page)).toHaveAttribute("node", "choose");
  });
}

test("Escape leaves the cursor where it was", async ({ page }) => {
  await openPage(page);
  await node(page, "Tanh").click();
  await expect(viewer(page)).toHaveAttribute("node", "right");
  await press(page, "Escape");
  await expect(selected(page)).toHaveCount(0);
  await press(page, "ArrowDown", "Enter");
  await expect(viewer(page)).toHaveAttribute("node", "merge");
});

test("Ctrl+Enter in Find shows the match, and Ctrl+C copies its name", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read"]);
  await openPage(page);
  await find(page, "tanh");
  await press(page, "Control+Enter");
  await expect(panel(page, "Node")).toBeFocused();
  await expect(viewer(page)).toHaveAttribute("node", "right");
  await press(page, "Control+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("right");
});

test("Find takes chains and regular expressions", async ({ page }) => {
  await openPage(page, diamond());
  await find(page, "Relu > * > Mul");
  await expect(page.locator(".results li")).toHaveText([/act/]);
  await expect(nodes(page).and(page.locator(".matched"))).toHaveCount(4);
  await find(page, "/^(left|right)$/");
  await expect(page.locator(".results li")).toHaveText([/left/, /right/]);
  await find(page, "/(left/");
  await expect(panel(page, "Find")).toContainText("not a valid regular expression");
});

test("Find goes to a group, and Fold all folds what was opened", async ({ page, site }) => {
  await page.goto(`/?url=${publish(site, chain(40))}&groups=all&node=/block2/relu3`);
  await expect(selected(page)).toBeVisible();
  await find(page, "block1");
  await expect(page.locator(".results li").first()).toContainText(/block1.*10 nodes/s);
  await press(page, "Enter");
  await expect(spoken(page)).toContainText("block1");
  await expect(groups(page).filter({ hasText: "block1" }).first()).toBeInViewport();
  await button(page, "Fold all").click();
  await expect(node(page, "Relu")).toHaveCount(0);
});

test("a captured value leads to where it comes from", async ({ page, site }) => {
  await page.goto(`/?url=${publish(site, branching())}&graph=yes&value=x`);
  await painted(page);
  await button(panel(page, "Value"), "main").click();
  await expect(panel(page, "Value")).toContainText("Input of the graph.");
  await expect(page).toHaveURL(/onnx&value=x$/);
});
