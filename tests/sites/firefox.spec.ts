// A smoke test in Firefox. Playwright drives only its own build, so Puppeteer does the driving.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import puppeteer, { type Page } from "puppeteer-core";
import { test as base, expect, sample } from "../browser/fixtures.ts";
import { setting } from "./tools.ts";

/** Firefox sends all but loopback to this proxy, which answers nothing, so it can't call home. */
async function deadEnd() {
  const proxy = createServer((_request, response) => response.writeHead(403).end());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = proxy.address() as AddressInfo;
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.connectivity-service.enabled": false,
  };
  return { proxy, preferences };
}

const test = base.extend<{ firefox: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  firefox: async ({}, use) => {
    const { proxy, preferences } = await deadEnd();
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: setting("NETLOUPE_FIREFOX"),
      extraPrefsFirefox: preferences,
      defaultViewport: { width: 1280, height: 800 },
      timeout: 120_000,
    });
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    await browser.close();
    proxy.close();
    expect(errors).toEqual([]);
  },
});

const texts = (page: Page, selector: string) =>
  page.$$eval(selector, (elements) => elements.map((element) => element.textContent).join(" "));

test("the page opens a chosen file, and shows a node", async ({ firefox, site }) => {
  await firefox.goto(site.origin);
  await firefox.waitForFunction(() => customElements.get("netloupe-viewer"));
  const picker = await firefox.$("input[type=file]");
  await picker?.uploadFile(sample("rknn/convnet.rknn"));
  await expect.poll(() => texts(firefox, ">>> [data-node]")).toMatch(/Conv.*Add.*MaxPool/s);

  await firefox.locator('>>> [data-node="0"]').click({ offset: { x: 12, y: 12 } });
  await expect.poll(() => texts(firefox, ">>> .panel-body")).toMatch(/Conv:stem.*Upstream/s);
  await firefox.screenshot({ path: test.info().outputPath("page.png") });
});

test("the widget works from another origin, under a strict policy", async ({
  firefox,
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
  await firefox.goto(site.put("/docs.html", html, { "Content-Security-Policy": policy }));
  await expect.poll(() => texts(firefox, ">>> [data-node].selected")).toContain("Add");

  const png = await firefox.$eval("netloupe-viewer", async (viewer) => {
    const picture = await viewer.export("png");
    return { type: picture.type, height: (await createImageBitmap(picture)).height };
  });
  expect(png.type).toBe("image/png");
  expect(png.height).toBeGreaterThan(1000);
  await firefox.screenshot({ path: test.info().outputPath("widget.png") });
});
