// The main flows in Firefox and WebKit, with real clicks and keys.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect as quickExpect, sample } from "../browser/fixtures.ts";
import { branching, diamond } from "../browser/models.ts";
import { distFolder } from "../browser/server.ts";
import { publish } from "../browser/user.ts";
import type { Driver, Point } from "./drivers/driver.ts";
import { startFirefox } from "./drivers/firefox.ts";
import { startWebKit } from "./drivers/webkit.ts";

// Without a GPU these browsers draw slowly.
const expect = quickExpect.configure({ timeout: 90_000 });

const VIEWER = 'document.querySelector("netloupe-viewer")';
const all = (selector: string) => `[...${VIEWER}.shadowRoot.querySelectorAll('${selector}')]`;

async function visit(driver: Driver, url: string) {
  await driver.visit(url);
  await expect.poll(() => driver.evaluate(`Boolean(${VIEWER}?.shadowRoot)`)).toBe(true);
  await driver.evaluate(`(window.errors = [], onerror = (message) => errors.push(message),
    onunhandledrejection = ({ reason }) => errors.push(String(reason)), null)`);
}

const text = (driver: Driver, selector: string) =>
  expect.poll(() => driver.evaluate(`${all(selector)}.map((part) => part.textContent).join(" ")`));

/** A point just inside the element's top left corner. */
async function cornerOf(driver: Driver, selector: string): Promise<Point> {
  await expect.poll(() => driver.evaluate(`${all(selector)}.length`)).toBeGreaterThan(0);
  const { x, y } = (await driver.evaluate(
    `${all(selector)}[0].getBoundingClientRect().toJSON()`,
  )) as Point;
  return { x: Math.round(x + 10), y: Math.round(y + 8) };
}

const click = async (driver: Driver, selector: string) =>
  driver.drag(await cornerOf(driver, selector));

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  const test = base.extend<{ driver: Driver }, { sharedDriver: Driver }>({
    sharedDriver: [
      // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
      async ({}, use) => {
        const driver = await start();
        await use(driver);
        await driver.close();
      },
      { scope: "worker" },
    ],
    driver: async ({ sharedDriver: driver }, use, info) => {
      await use(driver);
      writeFileSync(info.outputPath("screen.png"), await driver.screenshot());
      expect(await driver.evaluate("errors")).toEqual([]);
    },
  });

  test(`${name} opens a chosen file, and takes clicks and drags`, async ({ driver, site }) => {
    await visit(driver, site.origin);
    await driver.chooseFiles([sample("rknn/convnet.rknn")]);
    await text(driver, "[data-node]").toMatch(/Conv.*Add.*MaxPool/s);
    await click(driver, '[data-node="0"]');
    await text(driver, ".panel-body").toMatch(/Conv:stem.*Upstream/s);

    const before = await cornerOf(driver, '[data-node="0"]');
    await driver.drag({ x: 40, y: 300 }, { x: 70, y: 300 }, { x: 100, y: 300 });
    const moved = async () => (await cornerOf(driver, '[data-node="0"]')).x - before.x;
    await expect.poll(moved).toBe(60);

    await click(driver, "[data-tab=layers]");
    await text(driver, ".panel-body tbody").toMatch(/Conv.*MaxPool/s);
  });

  test(`${name} opens a report from the disk`, async ({ driver }, info) => {
    const report = info.outputPath("report.html");
    const pair = ["sample.onnx", "sample.tflite"].map((file) => join(distFolder, file));
    spawnSync(process.execPath, [join(distFolder, "cli.js"), "compare", ...pair, "-o", report]);
    await visit(driver, pathToFileURL(report).href);
    await text(driver, ".panel-body").toContain("input channels are reversed");
  });

  test(`${name} follows a link, and works by keyboard`, async ({ driver, site }) => {
    publish(site, branching());
    await visit(driver, `${site.origin}/?url=branching.onnx&node=choose`);
    await text(driver, "[data-node].selected").toContain("If");
    await driver.evaluate(`${all(".nl-canvas")}[0].focus()`);
    await driver.press("Shift", "Enter");
    await text(driver, "[data-node]").toBe("Exp");
    await driver.press("Backspace");
    await text(driver, "[data-node].selected").toContain("If");

    await driver.press("/");
    await driver.type("/^neg/");
    await driver.press("Control", "Enter");
    await text(driver, ".panel-body").toMatch(/Neg.*in_no/s);
    await expect.poll(() => driver.evaluate("location.search")).toContain("graph=no&node=in_no");

    await driver.press("Control", "c");
    await text(driver, ".notice").toContain("Copied in_no");
    await driver.evaluate("history.back()");
    await text(driver, "[data-node].selected").toContain("If");
  });

  test(`${name} shows a tensor, and keeps its model after a wrong one`, async ({
    driver,
    site,
  }) => {
    await visit(driver, `${site.origin}/?url=${publish(site, diamond())}&value=stem.weight`);
    await text(driver, ".figures").toMatch(/Maximum\s*107/);
    await driver.evaluate(`${VIEWER}.open(new Blob(["no model"])).catch(() => null)`);
    await text(driver, "[role=alert]").toContain("model");
    await text(driver, ".grid td").toMatch(/0 1 2 3/);
  });

  test(`${name} runs the widget from another origin, under a strict policy`, async ({
    driver,
    site,
    otherSite: cdn,
  }) => {
    cdn.headers["Access-Control-Allow-Origin"] = "*";
    const policy = [
      "default-src 'none'",
      `script-src ${cdn.origin} 'wasm-unsafe-eval'`,
      `worker-src blob: ${cdn.origin}`,
      `connect-src 'self' ${cdn.origin}`,
      // 'self' is for the icon that Firefox asks of every site.
      "img-src blob: 'self'",
    ].join("; ");
    const html = `<!doctype html><body data-theme="dark">
      <script type="module" src="${cdn.origin}/netloupe.js"></script>
      <netloupe-viewer src="/samples/onnx/sample.onnx" node="/residual/Add"></netloupe-viewer>`;
    await visit(driver, site.put("/docs.html", html, { "Content-Security-Policy": policy }));
    await text(driver, ".dark [data-node].selected").toContain("Add");
    const height = `${VIEWER}.export("png").then(createImageBitmap).then((image) => image.height)`;
    expect(await driver.evaluate(height)).toBeGreaterThan(1000);
  });
}
