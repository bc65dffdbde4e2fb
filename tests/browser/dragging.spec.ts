// Panning and zooming by mouse and by touch.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { box, embed, node, openPage, painted, publish, selected, tag } from "./user.ts";

const placeOf = async (page: Page) => {
  const { x, y } = await box(node(page, "Relu"));
  return [Math.round(x), Math.round(y)];
};

test("a drag from a node pans and selects nothing, but a shaky click selects", async ({ page }) => {
  await openPage(page);
  const [x, y] = await placeOf(page);
  await page.mouse.move(x + 20, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 70, y + 40, { steps: 5 });
  await page.mouse.up();
  await page.mouse.move(x + 72, y + 41);
  expect(await placeOf(page)).toEqual([x + 50, y + 30]);
  await expect(selected(page)).toHaveCount(0);

  await page.mouse.down();
  await page.mouse.move(x + 74, y + 42);
  await page.mouse.up();
  await expect(selected(page)).toContainText("Relu");
});

test("a drag goes on over the toolbar, and ends there", async ({ page }) => {
  await openPage(page);
  const [x, y] = await placeOf(page);
  await page.mouse.move(30, 100);
  await page.mouse.down();
  await page.mouse.move(60, 20, { steps: 4 });
  await page.mouse.up();
  await page.mouse.move(200, 300);
  expect(await placeOf(page)).toEqual([x + 30, y - 80]);
});

test("zooming keeps what is under the pointer in its place", async ({ page }) => {
  await openPage(page);
  const start = await box(node(page, "Relu"));
  await page.mouse.move(start.x, start.y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await expect.poll(async () => (await box(node(page, "Relu"))).width).toBeGreaterThan(start.width);
  const end = await box(node(page, "Relu"));
  expect(Math.hypot(end.x - start.x, end.y - start.y)).toBeLessThan(2);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true });

  test("a finger pans, even when the box under it is drawn anew", async ({ page, context }) => {
    await openPage(page);
    const [x, y] = await placeOf(page);
    const devtools = await context.newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove", offset: number) =>
      devtools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [{ x: x + 20 + offset, y: y + 10 }],
      });
    await touch("touchStart", 0);
    await touch("touchMove", 40);
    await expect.poll(() => placeOf(page)).toEqual([x + 40, y]);
    await node(page, "Relu").evaluate((touched) => touched.replaceWith(touched.cloneNode(true)));
    await touch("touchMove", 90);
    await expect.poll(() => placeOf(page)).toEqual([x + 90, y]);
  });

  test("in a page, one finger scrolls the page and two zoom the graph", async ({
    page,
    context,
    site,
  }) => {
    await embed(page, site, `${tag(publish(site))}<div style="height: 3000px"></div>`);
    await painted(page);
    const start = await box(node(page, "Relu"));
    const devtools = await context.newCDPSession(page);
    const swipe = async (...steps: { x: number; y: number }[][]) => {
      for (const [index, touchPoints] of [...steps, []].entries()) {
        const type = index === 0 ? "touchStart" : index < steps.length ? "touchMove" : "touchEnd";
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
    };
    const pinch = (spread: number) =>
      [-spread, spread].map((by) => ({ x: start.x + by, y: start.y }));
    await swipe(pinch(40), pinch(60), pinch(80));
    await expect
      .poll(async () => Math.round((await box(node(page, "Relu"))).width / start.width))
      .toBe(2);
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await swipe([{ x: 60, y: 300 }], [{ x: 60, y: 250 }], [{ x: 60, y: 200 }]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  });
});
