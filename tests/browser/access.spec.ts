// By keyboard, by screen reader and by phone.
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, diamond, file } from "./models.ts";
import {
  box,
  button,
  canvas,
  node,
  openPage,
  painted,
  panel,
  pick,
  selected,
  viewer,
  withViewer,
} from "./user.ts";

async function expectNoViolations(page: Page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map((found) => found.html)])).toEqual([]);
}

test("the keyboard walks the graph, selects, and never loses the focus", async ({ page }) => {
  await openPage(page);
  await canvas(page).focus();
  await page.keyboard.press("Home");
  const announcement = page.locator("[aria-live]");
  for (const name of ["Conv", "Relu"]) {
    await page.keyboard.press("ArrowDown");
    await expect(announcement).toContainText(name);
  }
  await page.keyboard.press("Enter");
  await button(panel(page, "Node"), "activated").press("Enter");
  await expect(panel(page, "Value")).toBeFocused();
  await expect(panel(page, "Value")).toHaveCSS("outline-style", "solid");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await expect(canvas(page)).toBeFocused();
});

test("? lists the shortcuts, and Netron's work", async ({ page }) => {
  await openPage(page);
  await page.keyboard.press("?");
  await expect(panel(page, "Shortcuts")).toContainText(/Names\s*Ctrl\+U/);
  for (const keys of ["Control+u", "Control+d", "Control+i"]) await page.keyboard.press(keys);
  await expect(viewer(page)).toHaveAttribute("show", "attributes names shapes");
  await expect(node(page, "Relu")).toContainText("act");
  const { width } = await box(node(page, "Relu"));
  await canvas(page).press("Shift+ArrowUp");
  await expect.poll(async () => (await box(node(page, "Relu"))).width).toBeGreaterThan(width * 1.1);
  await page.keyboard.press("Control+k");
  await expect(viewer(page)).toHaveAttribute("direction", "horizontal");
});

test("letters typed in a field are not shortcuts", async ({ page }) => {
  await openPage(page);
  await page.keyboard.press("/");
  await page.keyboard.type("mlw?-0");
  await page.keyboard.press("Backspace");
  await expect(page.getByRole("searchbox", { name: "Find" })).toHaveValue("mlw?-");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.goto("/");
    await pick(page, file("empty.onnx", Buffer.alloc(0)));
    await expect(page.getByRole("alert")).toBeVisible();
    await expectNoViolations(page);
    await pick(page, diamond({ weight: () => 0 }));
    await painted(page);

    const steps: [action: () => Promise<unknown>, sign: string][] = [
      [() => button(page, "View").click(), "netloupe-tests"],
      [() => node(page, "Conv").getByText("Conv").click(), "Attributes"],
      [() => button(page, "stem.weight").click(), "Deviation"],
      [() => withViewer(page, (element) => element.select({ value: "activated" })), "Producer"],
      [() => page.keyboard.type("/stem\n"), "1 of"],
      [() => button(page, "Layers").click(), "merge"],
      [() => button(page, "Check").click(), "1 finding"],
      [() => page.keyboard.press("?").then(() => button(page, "Menu").click()), "Zoom in"],
      [() => pick(page, branching()).then(() => button(page, "main").click()), "Subgraphs"],
    ];
    for (const [action, sign] of steps) {
      await action();
      await expect(page.locator(".panel")).toContainText(sign);
      await expectNoViolations(page);
    }
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("the panel is a bottom sheet, with targets that a finger can hit", async ({ page }) => {
    await openPage(page);
    await node(page, "Mul").tap();
    await expect(panel(page, "Node")).toContainText("merge");
    const sheet = await box(page.locator(".panel"));
    expect([sheet.x, sheet.width, Math.round(sheet.y + sheet.height)]).toEqual([0, 390, 760]);
    await expect.poll(async () => (await box(selected(page))).y).toBeLessThan(sheet.y - 10);

    await button(page, "Enlarge panel").tap();
    expect((await box(page.locator(".panel"))).height).toBeGreaterThan(600);
    await withViewer(page, (element) => element.select({ value: "stem.weight" }));
    await expect(panel(page, "Tensor")).toContainText("Deviation");
    const misfits = await page
      .locator(".frame :is(button, input, summary)")
      .evaluateAll((targets) =>
        targets
          .filter((target) => {
            const { width, height, right } = target.getBoundingClientRect();
            return width < 24 || height < 24 || right > 390;
          })
          .map((target) => target.outerHTML),
      );
    expect(misfits).toEqual([]);
    await expectNoViolations(page);
  });

  test("a pinch zooms the graph", async ({ page, context }) => {
    await openPage(page);
    const { x, y, width } = await box(node(page, "Relu"));
    const devtools = await context.newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove", spread: number) =>
      devtools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [-spread, spread].map((offset) => ({ x: x + offset, y })),
      });
    await touch("touchStart", 40);
    await touch("touchMove", 60);
    await touch("touchMove", 80);
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect
      .poll(async () => (await box(node(page, "Relu"))).width)
      .toBeGreaterThan(width * 1.5);
  });
});
