// Models by URL, from servers of all manners.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { readBytes } from "../../web/src/core/files.ts";
import { rawUrl } from "../../web/src/worker/links.ts";
import { Downloader } from "../../web/src/worker/remote/download.ts";
import { Traffic } from "../../web/src/worker/remote/traffic.ts";
import { oneWeightModel, onnxModel } from "../support/onnx.ts";
import { expect, sample, test } from "./fixtures.ts";
import { host, hosts, type Manners, waiting } from "./hosts.ts";
import { button, fact, openPage, openUrl, panel, viewer, withViewer } from "./user.ts";

const mebibyte = 2 ** 20;
const filled = (value: number, bytes: number) => new Float32Array(bytes / 4).fill(value);
const external = oneWeightModel({ dims: [2, mebibyte / 4], external: { location: "w.bin" } });
const weights = (value: number) => Buffer.from(filled(value, 2 * mebibyte).buffer);

/** Weights of these sizes, named w0, w1 and so on, and filled with `value`. */
function heavyModel(sizes: number[], value = 7): Buffer {
  const tensors = sizes.map((size, index) => ({
    name: `w${index}`,
    dims: [size / 4],
    values: filled(value, size),
  }));
  const nodes = [{ type: "Concat", inputs: tensors.map(({ name }) => name), outputs: ["y"] }];
  return onnxModel({ nodes, weights: tensors, outputs: ["y"] });
}

const large = (value?: number) => heavyModel(Array(16).fill(6 * mebibyte), value);

async function showWeight(page: Page, name: string) {
  await withViewer(page, (element, value) => element.select({ value }), name);
  return viewer(page).locator(".panel-body");
}

async function expectWeight(page: Page, name: string, value: string) {
  const shown = await showWeight(page, name);
  await expect(fact(shown, "Minimum")).toHaveText(value);
  await expect(fact(shown, "Maximum")).toHaveText(value);
}

const manners: Record<string, Manners> = {
  ...hosts,
  "a host that compresses": { compresses: true },
  "a host that cuts its replies": { ranges: true, longestReply: 300_000 },
  "a busy host": { ranges: true, failures: [429, 503] },
};

for (const [name, each] of Object.entries(manners)) {
  test(`a model and its companion open from ${name}`, async ({ page, site, otherSite }) => {
    for (const server of [site, otherSite]) {
      host(server, "/m/w.bin", weights(7), structuredClone(each));
      const { url } = host(server, "/m/a b.onnx", external, structuredClone(each));
      expect(await openUrl(page, site, url)).toEqual(["a b.onnx"]);
      await expectWeight(page, "w", "7");
    }
  });
}

test("a companion that can't be had gets its true cause", async ({ page, site }) => {
  const { url } = host(site, "/a.onnx", external, hosts.github);
  const warning = async () => (await openUrl(page, site, url))[1];
  expect(await warning()).toContain('"w.bin" is missing');
  host(site, "/w.bin", weights(7), { query: "?secret" });
  expect(await warning()).toContain("403 Forbidden");
  host(site, "/w.bin", weights(7), { failures: Array(9).fill(429) });
  expect(await warning()).toContain("429 Too Many Requests");
  site.put("/w.bin", `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\n`);
  expect(await warning()).toContain("Git LFS pointer");
});

test("a large model is read by ranges, and a smaller one comes once", async ({
  page,
  site,
  otherSite,
}) => {
  const [model, smaller] = [large(), heavyModel([10 * mebibyte])];
  for (const each of [hosts.github, hosts.huggingFace]) {
    const file = host(otherSite, "/large.onnx", model, each);
    expect(await openUrl(page, site, file.url)).toEqual(["large.onnx"]);
    expect(file.sent).toBeLessThan(model.length / 10);
    await expectWeight(page, "w15", "7");
    const small = host(otherSite, "/small.onnx", smaller, each);
    expect(await openUrl(page, site, small.url)).toEqual(["small.onnx"]);
    expect(small.sent).toBe(smaller.length);
  }
});

test("headers between weights are asked for side by side", async ({ page, site }) => {
  const layer = [2, 2, 1, 3].map((size) => size * mebibyte);
  const model = heavyModel(Array(16).fill(layer).flat());
  const file = host(site, "/a.onnx", model, { ranges: true, delay: 40 });
  waiting.most = 0;
  expect(await openUrl(page, site, file.url)).toEqual(["a.onnx"]);
  expect(waiting.most).toBeGreaterThan(3);
  expect(file.sent).toBeLessThan(model.length / 10);
  await expectWeight(page, "w63", "7");
});

test("a model is downloaded where ranges are slow", async ({ page, site }) => {
  // Sizes that never repeat, so that no jump can be guessed.
  const sizes = Array.from({ length: 60 }, (_, index) => 2 ** 18 + 2 ** 14 * index);
  const file = host(site, "/a.onnx", heavyModel(sizes), { ranges: true, delay: 200 });
  expect(await openUrl(page, site, file.url)).toEqual(["a.onnx"]);
  expect(file.wholeDownloads).toBe(1);
  await expectWeight(page, "w59", "7");
});

test("of shards, only the headers are fetched, side by side", async ({ page, site }) => {
  const size = 16 * mebibyte;
  const names = [1, 2, 3].map((shard) => `model-0000${shard}-of-00003.safetensors`);
  const shards = names.map((name, index) => {
    const tensor = { dtype: "F32", shape: [size / 4], data_offsets: [0, size] };
    const header = Buffer.from(JSON.stringify({ [`w${index}`]: tensor }));
    const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
    const bytes = Buffer.concat([length, header, Buffer.alloc(size)]);
    return host(site, `/${name}`, bytes, { ranges: true, delay: 200 });
  });
  const index = { weight_map: Object.fromEntries(names.map((name, at) => [`w${at}`, name])) };
  const url = site.put("/model.safetensors.index.json", JSON.stringify(index));
  waiting.most = 0;
  expect(await openUrl(page, site, url)).toEqual(["model.safetensors.index.json"]);
  expect(waiting.most).toBe(3);
  for (const { sent } of shards) expect(sent).toBeLessThan(mebibyte / 2);
});

test("bytes of another file, or from another place, are never shown", async ({
  page,
  site,
  otherSite,
}) => {
  const file = host(otherSite, "/a.onnx", large(), hosts.github);
  await openUrl(page, site, file.url);
  file.replace(large(8));
  await expect(await showWeight(page, "w9")).toContainText("has changed on the server");

  const companion = host(site, "/w.bin", weights(7), hosts.github);
  await openUrl(page, site, site.put("/a.onnx", external));
  companion.manners.misplaces = true;
  companion.manners.longestReply = 1000;
  await expect(await showWeight(page, "w")).toContainText("another part of the file");
});

test("a read that failed can be tried again", async ({ page, site }) => {
  const companion = host(site, "/w.bin", weights(7), hosts.github);
  await openUrl(page, site, site.put("/a.onnx", external));
  companion.manners.query = "?expired";
  const shown = await showWeight(page, "w");
  await expect(button(shown, "Try again")).toHaveCount(2);
  companion.manners.query = undefined;
  await button(shown, "Try again").first().click();
  await expect(fact(shown, "Maximum")).toHaveText("7");
});

test("there is progress where the server has ranges", async ({ page, site }) => {
  const model = heavyModel([10 * mebibyte]);
  const { url } = host(site, "/a.onnx", model, { ranges: true, delay: 100 });
  await openUrl(page, site, site.put("/first.onnx", heavyModel([4])));
  const listen = async (element: HTMLElement & { open(url: string): unknown }, src: string) => {
    const totals: unknown[] = [];
    element.addEventListener("progress", (event) =>
      totals.push(Reflect.get(event, "detail").total),
    );
    await element.open(src);
    return totals;
  };
  expect(await withViewer(page, listen, url)).toContain(model.length);
});

test("links to pages on GitHub and Hugging Face lead to the file", () => {
  const links = {
    "github.com/o/r/blob/main/a.onnx?raw=true": "raw.githubusercontent.com/o/r/main/a.onnx",
    "huggingface.co/o/raw/blob/main/a.onnx": "huggingface.co/o/raw/resolve/main/a.onnx",
    "huggingface.co/o/raw/resolve/main/a.onnx": "huggingface.co/o/raw/resolve/main/a.onnx",
    "huggingface.co/gpt2/raw/main/raw/a.onnx": "huggingface.co/gpt2/resolve/main/raw/a.onnx",
    "hf.co/spaces/o/r/tree/main/a.mlpackage": "hf.co/spaces/o/r/resolve/main/a.mlpackage",
  };
  for (const [link, file] of Object.entries(links)) {
    expect(rawUrl(`https://${link}`)).toBe(`https://${file}`);
  }
});

test("a Git LFS pointer on GitHub is followed", async ({ site }) => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\n`;
  site.put("/raw.githubusercontent.com/o/r/main/a.onnx", pointer);
  site.put("/media.githubusercontent.com/media/o/r/main/a.onnx", external);
  // Every host becomes a folder of the test's own site.
  const realFetch = fetch;
  globalThis.fetch = (url, options) => realFetch(`${url}`.replace("https:/", site.origin), options);
  try {
    const url = rawUrl("https://github.com/o/r/blob/main/a.onnx");
    const source = await new Downloader(new Traffic(() => {})).fetch(url, "model");
    expect(Buffer.from(readBytes(source))).toEqual(external);
  } finally {
    globalThis.fetch = realFetch;
  }
});

test("a package is found by its manifest", async ({ page, site }) => {
  const manifest = { rootModelIdentifier: "b", itemInfoEntries: { b: { path: "author/model" } } };
  site.put("/Net.mlpackage/Manifest.json", JSON.stringify(manifest));
  site.put("/Net.mlpackage/Data/author/model", external);
  site.put("/Net.mlpackage/Data/author/w.bin", weights(7));
  expect(await openUrl(page, site, "/Net.mlpackage/")).toEqual(["Net.mlpackage"]);
});

test("an archive with several models asks which, and the link remembers", async ({
  page,
  site,
}) => {
  const read = (name: string) => readFileSync(sample(name));
  const files = { "a.mnn": read("mnn/convnet.mnn"), "the b.tflite": read("tflite/convnet.tflite") };
  const buffer = Buffer.from(zipSync(files));
  const model = panel(page, "Model");
  const chooseSecond = async () => {
    await expect(model).toContainText("Which do you want to see?");
    await button(model, "the b.tflite").click();
    await expect(model.locator(".heading")).toContainText("the b.tflite");
  };
  await openPage(page, { name: "two.zip", mimeType: "", buffer });
  await chooseSecond();
  await page.goto(`/?url=${site.put("/two.zip", buffer)}`);
  await chooseSecond();
  await page.reload();
  await expect(model.locator(".heading")).toContainText("the b.tflite");
});

test("the size counts the weights", async ({ page, site }) => {
  site.put("/w.bin", weights(7));
  await page.goto(`/?url=${site.put("/a.onnx", external)}`);
  await expect(panel(page, "Model")).toContainText("2 MiB in 2 files");
});
