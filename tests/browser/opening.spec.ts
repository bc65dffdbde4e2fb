// Models by URL and in archives, and what the widget downloads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { oneWeightModel } from "../support/onnx.ts";
import { formats, mainSample } from "../support/samples.ts";
import { expect, sample, test } from "./fixtures.ts";
import { distFolder } from "./server.ts";
import { openUrl as open } from "./user.ts";

const cors = { "Access-Control-Allow-Origin": "*" };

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
  test(`showing a ${format} model takes at most 300 KB, gzipped`, async ({ page, site }) => {
    const path = mainSample(format);
    expect(await open(page, site, `/samples/${path}`)).toContain(path.split("/")[1]);
    const own = site.requests.filter((path) => path.startsWith("/netloupe"));
    const sizes = own.map((path) => gzipSync(readFileSync(join(distFolder, path))).length);
    const total = sizes.reduce((sum, size) => sum + size);
    console.log(`${format}: ${total} bytes in ${own.join(", ")}`);
    expect(own).toContain("/netloupe.wasm");
    expect(total).toBeLessThanOrEqual(300_000);
  });
}
