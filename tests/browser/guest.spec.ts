// The widget in pages that scale it, move it, colour it, squeeze it and throw it away.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { chain, custom } from "./models.ts";
import {
  box,
  button,
  canvas,
  embed,
  frame,
  node,
  painted,
  panel,
  publish,
  selected,
  tag,
  viewer,
  withViewer,
} from "./user.ts";

test("removed viewers are collected", async ({ page, site }) => {
  await embed(page, site, "");
  await page.evaluate(async (src) => {
    await customElements.whenDefined("netloupe-viewer");
    const viewers: WeakRef<Element>[] = [];
    for (let count = 0; count < 4; count++) {
      const element = document.body.appendChild(document.createElement("netloupe-viewer"));
      await element.open(src);
      await element.select({ value: "stem.weight" });
      element.remove();
      viewers.push(new WeakRef(element));
    }
    Object.assign(window, { viewers });
  }, publish(site));
  const alive = async () => {
    await page.requestGC();
    return page.evaluate("viewers.filter((viewer) => viewer.deref()).length");
  };
  await expect.poll(alive).toBe(0);
});

test("selecting leaves no DOM nodes behind", async ({ page, site, context }) => {
  await embed(page, site, tag(publish(site)));
  const devtools = await context.newCDPSession(page);
  const nodesAfter = async (rounds: number) => {
    await withViewer(
      page,
      async (element, count) => {
        for (let round = 0; round < count; round++) {
          for (const name of ["stem", "merge", "act"]) await element.select(name);
        }
      },
      rounds,
    );
    await expect(panel(page, "Node")).toContainText("Relu");
    await page.requestGC();
    return (await devtools.send("Memory.getDOMCounters")).nodes;
  };
  const before = await nodesAfter(2);
  expect((await nodesAfter(20)) - before).toBeLessThan(30);
});

for (const style of ["scale: 0.6", "zoom: 1.4", "transform: scale(1.3); transform-origin: 0 0"]) {
  test(`clicks and drags are true under ${style}`, async ({ page, site }) => {
    await embed(
      page,
      site,
      `<div style="width: 800px; ${style}">${tag(publish(site), 'chrome="none"')}</div>`,
    );
    await node(page, "Tanh").click();
    await expect(viewer(page)).toHaveAttribute("node", "right");
    const { x, y } = await box(node(page, "Relu"));
    await page.mouse.move(x - 100, y);
    await page.mouse.down();
    await page.mouse.move(x, y, { steps: 3 });
    await page.mouse.up();
    await expect
      .poll(async () => Math.abs((await box(node(page, "Relu"))).x - x - 100))
      .toBeLessThan(2);
  });
}

test("moved into an iframe, it keeps its styles and takes clicks", async ({ page, site }) => {
  await embed(page, site, `${tag(publish(site))}<iframe width="900" height="600"></iframe>`);
  await painted(page);
  await withViewer(page, (element) =>
    document.querySelector("iframe")?.contentDocument?.body.append(element),
  );
  const inside = page.frameLocator("iframe").locator("body");
  await expect(frame(inside)).toHaveCSS("font-size", "13px");
  await node(inside, "Tanh").click();
  await expect(panel(inside, "Node")).toContainText("right");
  await page.keyboard.press("/");
  await page.keyboard.type("sigm");
  await expect(panel(inside, "Find")).toContainText("1 match");
});

test("hidden beats the page's display, and a large picture stays inside", async ({
  page,
  site,
}) => {
  const picture = '<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="3000"/>';
  const style = "<style>netloupe-viewer { display: block; height: 300px }</style>";
  await embed(
    page,
    site,
    `${style}<netloupe-viewer><img src="${site.put("/still.svg", picture)}"></netloupe-viewer>`,
  );
  await expect(frame(page)).toBeVisible();
  expect((await box(page.locator("img"))).height).toBeLessThanOrEqual(300);
  await viewer(page).evaluate((element) => element.toggleAttribute("hidden"));
  await expect(viewer(page)).toBeHidden();
});

test("the release of its keys doesn't reach the site either", async ({ page, site }) => {
  const listener = "<script>onkeyup = onkeypress = ({ key }) => { document.title += key }</script>";
  await embed(page, site, tag(publish(site)) + listener);
  for (const key of ["ArrowRight", "q", "/"]) await canvas(page).press(key);
  await page.keyboard.type("sn");
  await expect(page.getByRole("searchbox")).toHaveValue("sn");
  await expect(page).toHaveTitle("Docsqq");
});

test("it reads any background, and the page's meta tag", async ({ page, site }) => {
  await embed(page, site, tag(publish(site)));
  const setBackground = (color: string) =>
    page.evaluate((value) => document.body.style.setProperty("background", value), color);
  for (const dark of ["oklch(0.2 0.02 260)", "color-mix(in srgb, black 90%, teal)"]) {
    await setBackground(dark);
    await expect(frame(page)).toHaveCSS("color-scheme", "dark");
    await setBackground("");
    await expect(frame(page)).toHaveCSS("color-scheme", "light");
  }
  await page.evaluate(() =>
    document.head.insertAdjacentHTML("beforeend", '<meta name="color-scheme" content="dark">'),
  );
  await expect(frame(page)).toHaveCSS("color-scheme", "dark");
});

test("its own colours give way to the page's, and exports have them", async ({ page, site }) => {
  const style = "--netloupe-surface: floralwhite; --netloupe-layer: hsl(120 100% 20%)";
  await embed(page, site, tag(publish(site), `theme="dark" node="act" style="${style}"`));
  await expect(panel(page, "Node")).toHaveCSS("color", "rgb(26, 32, 48)");
  const svg = await withViewer(page, async (element) => (await element.export("svg")).text());
  expect(svg).toContain(".nl-body{fill:rgb(255,250,240)");
  expect(svg).toContain(".is-layer{color:rgb(0,102,0)}");
});

test("a character that reverses text is spelled out", async ({ page, site }) => {
  await embed(page, site, tag(publish(site, custom("a\u202eb")), 'node="#0"'));
  await expect(panel(page, "Node")).toContainText("a\\u202eb");
  expect(await panel(page, "Node").textContent()).not.toContain("\u202e");
});

test("a graph too long for a PNG is refused, with the way out", async ({ page, site }) => {
  await embed(page, site, tag(publish(site, chain(5000)), 'groups="none"'));
  await expect(withViewer(page, (element) => element.export("png"))).rejects.toThrow("SVG");
});

async function overlaps(page: Page, selector: string) {
  const boxes = await page
    .locator(selector)
    .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect()));
  const meet = (one: DOMRect, other: DOMRect) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  return boxes.some((one, index) => boxes.slice(index + 1).some((other) => meet(one, other)));
}

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 320, height: 568 } });

  test("no control covers another, or the selection", async ({ page, site }) => {
    await embed(page, site, tag(publish(site, custom("warp")), 'node="warp"'));
    await expect(button(page, "1 warning")).toBeVisible();
    expect(await overlaps(page, ".toolbar :is(button, strong):visible")).toBe(false);
    await expect(button(page, "View")).toBeInViewport({ ratio: 1 });

    await withViewer(
      page,
      async (element, url) => {
        await element.open(url);
        element.annotations = {
          title: "Latency",
          nodes: { tail: { value: 1 }, "/block1/relu1": { value: 2 } },
        };
        await element.select("/block1/relu5");
      },
      publish(site, chain(40)),
    );
    await expect(selected(page)).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".nl-minimap path, .nl-minimap rect").first()).toBeAttached();
    const parts = "[data-node].selected, .nl-legend:visible, .nl-minimap:visible";
    await expect.poll(() => overlaps(page, parts)).toBe(false);
  });

  test("on its side, swipes go on scrolling a page that the viewer fills", async ({
    page,
    site,
  }) => {
    await embed(page, site, `${tag(publish(site))}<div style="height: 2000px"></div>`);
    await painted(page);
    await page.touchscreen.tap(30, 200);
    await expect(frame(page)).toHaveAttribute("data-engaged");
    await page.setViewportSize({ width: 568, height: 320 });
    await expect(frame(page)).toHaveAttribute("data-passive");
    await node(page, "Conv").getByText("Conv").tap();
    await expect(panel(page, "Node")).toBeVisible();
    await expect(page.locator(".nl-surface")).toHaveCSS("touch-action", "pan-x pan-y");
  });
});

test("inline.js runs from a blob, with its files supplied", async ({ page, site }) => {
  await page.goto(site.put("/bare.html", "<!doctype html><netloupe-viewer></netloupe-viewer>"));
  const names = await page.evaluate(async (model) => {
    const read = async (name: string) => (await fetch(name)).arrayBuffer();
    const blobUrl = async (name: string) =>
      URL.createObjectURL(new Blob([await read(name)], { type: "text/javascript" }));
    const names: string[] = [];
    const { supplyOwnFiles } = await import(await blobUrl("inline.js"));
    supplyOwnFiles({
      workerUrl: await blobUrl("netloupe-worker.js"),
      read: (name: string) => names.push(name) && read(name),
    });
    const element = document.querySelector("netloupe-viewer");
    await element?.open(model);
    await element?.select("act");
    return names;
  }, publish(site));
  await expect(panel(page, "Node")).toContainText("Relu");
  const own = site.requests.filter((path) => path.startsWith("/netloupe"));
  expect(own.sort()).toEqual([...names, "netloupe-worker.js"].map((name) => `/${name}`).sort());
});
