// Firefox, through Puppeteer.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import puppeteer from "puppeteer-core";
import { setting } from "../tools.ts";
import type { Driver } from "./driver.ts";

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

export async function startFirefox(): Promise<Driver> {
  const { proxy, preferences } = await deadEnd();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: setting("NETLOUPE_FIREFOX"),
    extraPrefsFirefox: preferences,
    defaultViewport: { width: 1280, height: 800 },
    timeout: 120_000,
  });
  const page = await browser.newPage();
  const { keyboard, mouse } = page;
  return {
    visit: async (url) => void (await page.goto(url)),
    evaluate: (expression) => page.evaluate(expression),
    chooseFiles: async (paths) => (await page.$("input[type=file]"))?.uploadFile(...paths),
    async drag(...points) {
      for (const [index, { x, y }] of points.entries()) {
        await mouse.move(x, y);
        if (index === 0) await mouse.down();
      }
      await mouse.up();
    },
    async press(...keys) {
      for (const key of keys) await keyboard.down(key);
      for (const key of keys.toReversed()) await keyboard.up(key);
    },
    type: (text) => keyboard.type(text),
    screenshot: () => page.screenshot(),
    async close() {
      await browser.close();
      proxy.close();
    },
  };
}
