// How the widget behaves as a guest on someone's page.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { branching, chain } from "./models.ts";
import { distFolder, type Site, serve } from "./server.ts";
import {
  box,
  button,
  canvas,
  downloaded,
  embed,
  frame,
  fromMenu,
  node,
  nodes,
  painted,
  panel,
  publish,
  selected,
  tag,
  viewer,
  withViewer,
} from "./user.ts";

const SPACER = '<div style="height: 3000px"></div>';
const scrolled = (page: Page) => page.evaluate(() => scrollY);
const count = (site: Site, path: string) => site.requests.filter((other) => other === path).length;

test("it takes no focus, scrolls nothing and shifts nothing", async ({ page, site }) => {
  const style = "<style>netloupe-viewer { display: block; height: 480px }</style>";
  const above = '<input autofocus aria-label="Search"><div style="height: 500px"></div>';
  await embed(
    page,
    site,
    `${style}${above}${tag(publish(site, chain(60)), 'node="tail"')}<p>After</p>`,
  );
  await expect(panel(page, "Node")).toContainText("tail");
  await withViewer(page, (element) => element.select("/block2/relu1"));
  await expect(page.getByLabel("Search")).toBeFocused();
  expect(await scrolled(page)).toBe(0);
  const shifts = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().reduce((sum, shift) => sum + Reflect.get(shift, "value"), 0);
  });
  // Going to a node redraws the picture inside the frame, which the browser counts as a speck.
  expect(shifts).toBeLessThan(0.001);
});

test("the wheel scrolls the page until a click, and again after Escape", async ({ page, site }) => {
  await embed(page, site, tag(publish(site, chain(40))) + SPACER);
  const relu = page.locator('[data-node="3"]');
  const top = async () => (await box(relu)).y + (await scrolled(page));
  const start = await top();
  await page.mouse.move(100, 200);
  await page.mouse.wheel(0, 40);
  await expect.poll(() => scrolled(page)).toBe(40);

  await page.mouse.click(100, 200);
  await page.mouse.wheel(0, 40);
  await expect.poll(top).toBeLessThan(start - 20);
  expect(await scrolled(page)).toBe(40);

  await page.keyboard.press("Escape");
  await page.mouse.wheel(0, 40);
  await expect.poll(() => scrolled(page)).toBe(80);

  const { width } = await box(relu);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 10);
  await expect.poll(async () => (await box(relu)).width).toBeLessThan(width - 0.5);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true });

  test("a swipe scrolls the page until a tap", async ({ page, site, context }) => {
    await embed(page, site, tag(publish(site, chain(40))) + SPACER);
    await painted(page);
    const devtools = await context.newCDPSession(page);
    const swipe = async () => {
      for (const y of [300, 280, 260, 240, 220, 200]) {
        const type = y === 300 ? "touchStart" : "touchMove";
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 100, y }] });
      }
      // Cancelling ends the swipe without the fling that would keep the page moving.
      await devtools.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
    };
    await swipe();
    await expect.poll(() => scrolled(page)).toBeGreaterThan(40);

    await page.touchscreen.tap(100, 300);
    await expect(frame(page)).toHaveAttribute("data-engaged");
    const [pageAt, { y }] = [await scrolled(page), await box(page.locator('[data-node="4"]'))];
    await swipe();
    await expect
      .poll(async () => (await box(page.locator('[data-node="4"]'))).y)
      .toBeLessThan(y - 40);
    expect(await scrolled(page)).toBe(pageAt);
  });
});

test("shortcuts act only while it has focus, and it goes full screen", async ({ page, site }) => {
  await embed(page, site, tag(publish(site), 'style="width: 700px; height: 350px"'));
  await painted(page);
  await page.keyboard.press("l");
  await canvas(page).press("Control+u");
  await expect(node(page, "Relu")).toContainText("act");
  await expect(page.locator(".panel")).toHaveCount(0);
  await button(page, "View").click();
  await expect(button(page, "Dark")).toBeInViewport({ ratio: 1 });
  await button(page, "Full screen").click();
  await expect.poll(async () => (await box(frame(page))).height).toBe(800);
  await button(page, "Full screen").click();
  await expect.poll(async () => (await box(frame(page))).height).toBe(350);
});

test("keys that it uses don't reach the site's own shortcuts", async ({ page, site }) => {
  const listener = "<script>onkeydown = ({ key }) => { document.title += key }</script>";
  await embed(page, site, tag(publish(site)) + listener);
  await painted(page);
  for (const key of ["ArrowRight", "q", "/"]) await canvas(page).press(key);
  await page.keyboard.type("sn/");
  await expect(page.getByRole("searchbox")).toHaveValue("sn/");
  await expect(page).toHaveTitle("Docsq");
});

test("it fetches nothing until it nears the viewport", async ({ page, site }) => {
  await embed(page, site, SPACER + tag(publish(site)));
  await expect(frame(page)).toBeAttached();
  // Intersections are reported between frames, so after two it has had its chance.
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  await page.evaluate(() => fetch("/marker"));
  expect(site.requests.filter((path) => /wasm|worker|onnx/.test(path))).toEqual([]);
  await viewer(page).scrollIntoViewIfNeeded();
  await expect(nodes(page)).toHaveCount(5);
});

test("twenty work independently, with one download of the core", async ({ page, site }) => {
  test.slow();
  await embed(page, site, tag(publish(site), 'loading="eager"').repeat(20));
  await expect(page.locator(".floating")).toHaveCount(20, { timeout: 120_000 });
  await node(viewer(page).last(), "Relu").click();
  await expect(viewer(page).last()).toHaveAttribute("node", "act");
  await expect(selected(page)).toHaveCount(1);
  expect(count(site, "/netloupe.wasm")).toBe(1);
});

test("removal ends the worker, and attaching again restores the selection", async ({
  page,
  site,
}) => {
  await embed(page, site, tag(publish(site)));
  await node(page, "Tanh").click();
  await expect(viewer(page)).toHaveAttribute("node", "right");
  const element = await viewer(page).elementHandle();
  await element?.evaluate((moved) => document.body.prepend(moved));
  await expect(selected(page)).toContainText("Tanh");
  expect([page.workers().length, count(site, "/diamond.onnx")]).toEqual([1, 1]);

  await element?.evaluate((removed) => removed.remove());
  await expect.poll(() => page.workers().length).toBe(0);
  await element?.evaluate((removed) => document.body.append(removed));
  await expect(selected(page)).toContainText("Tanh");
});

test("it loads inside a hidden tab, and follows a resize", async ({ page, site }) => {
  await embed(page, site, `<div hidden>${tag(publish(site), 'loading="eager"')}</div>`);
  await painted(page);
  await page.locator("body > div").evaluate((tab) => tab.removeAttribute("hidden"));
  await expect(node(page, "Conv")).toBeInViewport();
  await page.setViewportSize({ width: 420, height: 800 });
  await button(page, "Fit the graph").click();
  await expect(node(page, "Tanh")).toBeInViewport({ ratio: 1 });
});

test("the latest src wins", async ({ page, site }) => {
  site.route("/never.onnx", () => {});
  await embed(page, site, tag("never.onnx"));
  await expect.poll(() => site.requests).toContain("/never.onnx");
  const outcome = await withViewer(
    page,
    async (element, urls) => {
      for (const url of urls) {
        await new Promise((later) => setTimeout(later));
        element.src = url;
      }
      return new Promise((settled) => {
        element.addEventListener("load", ({ detail }) => settled(detail.model.name));
        element.addEventListener("error", ({ detail }) => settled(detail.message));
      });
    },
    [publish(site), "never.onnx", publish(site, branching())],
  );
  expect(outcome).toBe("branching.onnx");
  await expect(nodes(page)).toHaveText([/If/]);
});

test("it follows the site's theme switch, live", async ({ page, site }) => {
  await embed(page, site, tag(publish(site)));
  const switches = [
    ["body", "data-md-color-scheme", "slate"],
    ["body", "data-theme", "dark"],
    ["html", "data-theme", "dark"],
    ["html", "class", "dark"],
    ["html", "style", "color-scheme: dark"],
    ["body", "style", "background: #111"],
  ];
  for (const [selector = "", name = "", value = ""] of switches) {
    await page
      .locator(selector)
      .evaluate((part, [key, text]) => part.setAttribute(key, text), [name, value]);
    await expect(frame(page)).toHaveCSS("color-scheme", "dark");
    await page.locator(selector).evaluate((part, key) => part.removeAttribute(key), name);
    await expect(frame(page)).toHaveCSS("color-scheme", "light");
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(frame(page)).toHaveCSS("color-scheme", "dark");
  await page.locator("body").evaluate((body) => body.setAttribute("data-theme", "light"));
  await expect(frame(page)).toHaveCSS("color-scheme", "light");
});

test("styles leak neither in nor out", async ({ page, site }) => {
  const loud =
    "<style>* { color: red; font-size: 40px; letter-spacing: 9px; direction: rtl }</style>";
  await embed(
    page,
    site,
    `${loud}<p class="muted tag">Ours</p>${tag(publish(site), 'node="act"')}`,
  );
  await expect(panel(page, "Node")).toHaveCSS("font-size", "13px");
  await expect(panel(page, "Node")).toHaveCSS("direction", "ltr");
  await expect(node(page, "Relu")).toHaveCSS("letter-spacing", "normal");
  await expect(page.getByText("Ours")).toHaveCSS("padding-left", "0px");
});

test("it loads from a sub-path where .wasm has the wrong type", async ({ page, site }) => {
  const host = await serve({ "/static/netloupe/": distFolder });
  host.route("/static/netloupe/netloupe.wasm", async (_request, response) => {
    const bytes = await (await fetch(`${site.origin}/netloupe.wasm`)).arrayBuffer();
    response.writeHead(200, { "Content-Type": "text/plain" }).end(Buffer.from(bytes));
  });
  await embed(page, host, tag(publish(host)), "static/netloupe/netloupe.js");
  await expect(nodes(page))
    .toHaveCount(5)
    .finally(() => host.close());
});

for (const from of ["its own origin", "another origin"]) {
  test(`it works from ${from} under the documented policy`, async ({ page, site, otherSite }) => {
    const cdn = from === "another origin" ? otherSite.origin : "";
    otherSite.headers["Access-Control-Allow-Origin"] = "*";
    site.headers["Content-Security-Policy"] = cdn
      ? `default-src 'none'; script-src ${cdn} 'wasm-unsafe-eval'; worker-src blob: ${cdn}; connect-src 'self' ${cdn}; img-src blob:`
      : "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; img-src blob:";
    const complaints: string[] = [];
    page.on(
      "console",
      (message) => /Content.Security/.test(message.text()) && complaints.push(message.text()),
    );
    await embed(page, site, tag(publish(site), 'value="stem.weight"'), `${cdn}/netloupe.js`);
    await expect(page.locator(".grid")).toHaveCSS("height", "242px");
    await button(page, "Layers").click();
    await page.getByRole("combobox", { name: "Colour by" }).selectOption("Parameters");
    await expect(node(page, "Conv")).toContainText("108");
    expect((await downloaded(page, () => fromMenu(page, "Export PNG"))).name).toBe("diamond.png");
    expect(complaints).toEqual([]);
  });
}

test("a 404, a CORS refusal and a dead link are each named in the frame", async ({
  page,
  site,
  otherSite,
}) => {
  const broken = site.route("/broken.onnx", (request) => request.socket.destroy());
  await embed(
    page,
    site,
    ["absent.onnx", publish(otherSite), broken].map((src) => tag(src, 'loading="eager"')).join(""),
  );
  await expect(page.getByRole("alert")).toHaveText([
    /absent.onnx.*404/,
    /diamond.onnx.*CORS/,
    /broken.onnx.*could not be reached/,
  ]);
});
