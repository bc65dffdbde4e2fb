// The page as an app: offline, its updates, and files from the system.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, sample, test } from "./fixtures.ts";
import { distFolder, type Site } from "./server.ts";
import { painted, pick } from "./user.ts";

const own = (name: string) => readFileSync(join(distFolder, name), "utf8");
const hashOf = (text: string) => createHash("sha256").update(text).digest("base64");

async function install(page: Page) {
  await page.goto("/?app");
  await page.evaluate(() => navigator.serviceWorker.ready);
}

/** Puts a later version on the site, whose menus differ. Returns their script. */
function publishUpdate(site: Site, { isComplete = true } = {}) {
  const [before, after] = [own("netloupe-menus.js"), `${own("netloupe-menus.js")}// later`];
  const worker = own("service-worker.js").replaceAll(hashOf(before), hashOf(after));
  site.put("/service-worker.js", worker.replace(versionOf(worker), "later"));
  if (isComplete) site.put("/netloupe-menus.js", after);
  return after;
}

/** The one hash that is not a file's. */
const versionOf = (worker: string) => /[`"]([\w+/]{43}=)[`"]/.exec(worker)?.[1] ?? "";

/** Resolves to what becomes of the new worker. */
function update(page: Page) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    await new Promise((changed) => installing?.addEventListener("statechange", changed));
    return installing?.state;
  });
}

const menus = (page: Page) => page.evaluate(async () => (await fetch("netloupe-menus.js")).text());

test("it is stored only after the graph is painted, and then works offline", async ({
  page,
  site,
}) => {
  await page.goto("/?app&url=sample.onnx");
  await painted(page);
  expect(site.requests.filter((path) => /service-worker|webmanifest|icon-/.test(path))).toEqual([]);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const devtools = await page.context().newCDPSession(page);
  const { errors, data = "" } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const endings = JSON.parse(data).file_handlers[0].accept["application/octet-stream"];
  expect(endings).toEqual(expect.arrayContaining([".onnx", ".rknn", ".gguf", ".pte"]));

  await site.close();
  await page.goto("/index.html?unknown=1");
  await pick(page, sample("mnn/convnet.mnn"));
  await painted(page);
});

test("an update takes over only when it is whole, and no window of the old version is left", async ({
  page,
  site,
  context,
}) => {
  await install(page);
  await page.reload();
  publishUpdate(site, { isComplete: false });
  expect(await update(page)).toBe("redundant");
  const later = publishUpdate(site);
  expect(await update(page)).toBe("installed");
  expect(await menus(page)).toBe(own("netloupe-menus.js"));

  await page.close();
  await expect(async () => {
    const next = await context.newPage();
    await next.goto("/");
    const state = [await menus(next), (await next.evaluate(() => caches.keys())).length];
    await next.close();
    expect(state).toEqual([later, 1]);
  }).toPass();
});

test("a local server leaves no service worker behind unless it is asked to", async ({ page }) => {
  await page.clock.install();
  const registrations = async (address: string) => {
    await page.goto(address);
    await page.evaluate(() => {
      Reflect.set(window, "registered", 0);
      navigator.serviceWorker.register = () => {
        Reflect.set(window, "registered", 1);
        return Promise.reject();
      };
    });
    await page.clock.runFor(10_000);
    return page.evaluate(() => Reflect.get(window, "registered"));
  };
  await page.clock.pauseAt(Date.now() + 60_000);
  expect([await registrations("/"), await registrations("/?app")]).toEqual([0, 1]);
});

test("it opens the files with which the system starts it", async ({ page }) => {
  await page.addInitScript(() => {
    const getFile = async () => new File([await (await fetch("sample.onnx")).blob()], "mine.onnx");
    const setConsumer = (consume: (launch: unknown) => void) => consume({ files: [{ getFile }] });
    Object.defineProperty(window, "launchQueue", { value: { setConsumer } });
  });
  await page.goto("/");
  await expect(page).toHaveTitle("mine.onnx · netloupe");
});
