// Models by URL and in archives, and what the widget downloads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { oneWeightModel, onnxModel } from "../support/onnx.ts";
import { formats, mainSample } from "../support/samples.ts";
import { expect, sample, test } from "./fixtures.ts";
import { distFolder, type Site } from "./server.ts";

const cors = { "Access-Control-Allow-Origin": "*" };

/** The model's name and warnings, or the message with which it is refused. */
async function open(page: Page, site: Site, url: string) {
  const html = `<script type="module" src="netloupe.js"></script><netloupe-viewer></netloupe-viewer>`;
  await page.goto(site.put("/embed.html", html));
  return page.locator("netloupe-viewer").evaluate((viewer, src) => {
    viewer.setAttribute("src", src);
    return new Promise((resolve) => {
      viewer.addEventListener("load", ({ detail: { model } }) =>
        resolve([model.name, ...model.warnings]),
      );
      viewer.addEventListener("error", ({ detail }) => resolve(detail.message));
    });
  }, url);
}

/** 96 MiB of weights, in this many pieces. */
function largeModel(pieces: number): Buffer {
  const values = new Float32Array((24 * 2 ** 20) / pieces);
  const weights = Array.from({ length: pieces }, (_, index) => ({
    name: `w${index}`,
    dims: [values.length],
    values,
  }));
  const nodes = [{ type: "Sum", inputs: weights.map(({ name }) => name), outputs: ["y"] }];
  return onnxModel({ nodes, weights, outputs: ["y"] });
}

function serveRanges(site: Site, path: string, bytes: Buffer, delay = 0) {
  const traffic = { sent: 0, wholeDownloads: 0 };
  const url = site.route(path, (request, response) => {
    const [, first, last] = request.headers.range?.match(/(\d+)-(\d*)/) ?? [];
    const part = bytes.subarray(Number(first ?? 0), last ? Number(last) + 1 : undefined);
    const range = `bytes ${first}-${Number(first) + part.length - 1}/${bytes.length}`;
    const headers = { ...cors, "Content-Length": part.length, "Cache-Control": "no-store" };
    response.writeHead(first ? 206 : 200, first ? { ...headers, "Content-Range": range } : headers);
    if (request.method === "GET") traffic.sent += part.length;
    if (!first) traffic.wholeDownloads++;
    setTimeout(() => response.end(part), delay);
  });
  return { url, traffic };
}

test("a large model is read by ranges, also from another origin", async ({
  page,
  site,
  otherSite,
}) => {
  const model = largeModel(24);
  for (const host of [site, otherSite]) {
    const { url, traffic } = serveRanges(host, "/large.onnx", model);
    expect(await open(page, site, url)).toEqual(["large.onnx"]);
    expect(traffic.sent).toBeLessThan(model.length / 10);
  }
});

test("it is downloaded where there are no ranges, or they are slow", async ({ page, site }) => {
  const model = largeModel(768);
  expect(await open(page, site, site.put("/plain.onnx", model))).toEqual(["plain.onnx"]);
  const { url, traffic } = serveRanges(site, "/slow.onnx", model, 100);
  expect(await open(page, site, url)).toEqual(["slow.onnx"]);
  expect(traffic.wholeDownloads).toBe(1);
});

test("a companion is found beside the model, and nowhere else", async ({
  page,
  site,
  otherSite,
}) => {
  const withData = (location: string) =>
    site.put("/m/a.onnx", oneWeightModel({ dims: [1, 1], external: { location } }));
  site.put("/m/w.bin", "1234");
  expect(await open(page, site, withData("w.bin"))).toEqual(["a.onnx"]);
  for (const location of ["../secret", "/secret", otherSite.put("/secret", "1234", cors)]) {
    const outcome = await open(page, site, withData(location));
    expect(outcome).toContainEqual(expect.stringContaining("outside the model's folder"));
  }
  expect([...site.requests, ...otherSite.requests]).not.toContain("/secret");
});

test("a model opens from a zip or a gzip", async ({ page, site }) => {
  const read = (name: string) => readFileSync(sample(`tnn/${name}`));
  const zip = zipSync({
    "n/a.tnnmodel": read("convnet.tnnmodel"),
    "n/a.tnnproto": read("convnet.tnnproto"),
  });
  expect(await open(page, site, site.put("/a.zip", zip))).toEqual(["a.tnnproto"]);
  const gzip = gzipSync(readFileSync(sample("mnn/convnet.mnn")));
  expect(await open(page, site, site.put("/b.mnn.gz", gzip))).toEqual(["b.mnn"]);
});

test("a download that breaks off says so", async ({ page, site }) => {
  const url = site.route("/a.onnx", (_request, response) => {
    response.writeHead(200, { "Content-Length": 9999 }).write("start", () => response.destroy());
  });
  expect(await open(page, site, url)).toContain("a.onnx: the download was cut short");
});

for (const format of formats) {
  test(`showing a ${format} model takes at most 400 KB, gzipped`, async ({ page, site }) => {
    const path = mainSample(format);
    expect(await open(page, site, `/samples/${path}`)).toContain(path.split("/")[1]);
    const own = site.requests.filter((path) => path.startsWith("/netloupe"));
    const sizes = own.map((path) => gzipSync(readFileSync(join(distFolder, path))).length);
    const total = sizes.reduce((sum, size) => sum + size);
    console.log(`${format}: ${total} bytes in ${own.join(", ")}`);
    expect(own).toContain("/netloupe.wasm");
    expect(total).toBeLessThanOrEqual(400_000);
  });
}
