// What is measured on the core directly.
import { randomFillSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { onnxModel } from "../../tests/support/onnx.ts";
import type * as Core from "../../web/src/core/index.ts";
import { inFreshTab, listen, percentile } from "./browser.ts";
import { root } from "./models.ts";

const { openModel }: typeof Core = await import(path.join(root, "dist/core.js"));

/** The last element of the last node's weight, which a heavy sample sets to 42. */
export async function farEnd(files: string[]): Promise<string | undefined> {
  const descriptors = files.map((file) => fs.openSync(file, "r"));
  const session = await openModel(
    descriptors.map((descriptor, index) => ({
      name: path.basename(files[index] ?? ""),
      bytes: {
        size: fs.fstatSync(descriptor).size,
        read: (offset, into) => fs.readSync(descriptor, into, 0, into.length, offset),
      },
    })),
  );
  const node = session.node(0, (session.model().graphs[0]?.nodes ?? 0) - 1);
  const id = node.inputs.flatMap(({ values }) => values).find(({ constant }) => constant)?.id ?? -1;
  const first = (session.value(0, id).tensor?.count ?? 0) - 1;
  const [last] = session.elements(0, id, {
    first,
    rows: 1,
    columns: 1,
    stride: 0,
    dequantize: false,
  });
  session.close();
  for (const descriptor of descriptors) fs.closeSync(descriptor);
  return last?.[0];
}

// Runs in a worker, and reads the chosen file as the viewer does.
const checkingWorker = `
  import { openModel } from "./core.js";
  onmessage = async ({ data: [model, weights] }) => {
    const reader = new FileReaderSync();
    const source = (blob) => ({
      size: blob.size,
      read: (offset, into) =>
        into.set(new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + into.length)))),
    });
    const session = await openModel([model, weights].map((file) => ({ name: file.name, bytes: source(file) })));
    const piece = new Uint8Array(4 * 2 ** 20);
    const start = performance.now();
    for (let offset = 0; offset < weights.size; offset += piece.length) source(weights).read(offset, piece);
    const read = performance.now();
    const report = JSON.parse(await new Blob([...session.run({ kind: "check" })]).text());
    postMessage([read - start, performance.now() - read, report.bytes]);
  };`;

/** Megabytes a second, on 512 MiB of weights in 32 tensors. */
export async function checkSpeed(type: "float32" | "int8", runs: number) {
  const tensorBytes = 16 * 2 ** 20;
  const weights = Array.from({ length: 32 }, (_, index) => ({
    name: `w${index}`,
    type,
    dims: [tensorBytes / (type === "int8" ? 1 : 4)],
    external: { location: "check.data", offset: index * tensorBytes },
  }));
  const files = ["check.onnx", "check.data"].map((name) => path.join(root, "build/bench", name));
  const [model = "", data = ""] = files;
  const nodes = [{ type: "Sum", inputs: weights.map(({ name }) => name), outputs: ["y"] }];
  fs.mkdirSync(path.dirname(model), { recursive: true });
  fs.writeFileSync(model, onnxModel({ nodes, weights }));
  fs.writeFileSync(data, Buffer.concat(Array(32).fill(randomFillSync(Buffer.alloc(tensorBytes)))));

  const origin = await listen(({ url = "" }, response) => {
    response.setHeader("Content-Type", url === "/" ? "text/html" : "text/javascript");
    if (url === "/") return response.end("<input type=file multiple>");
    const file = path.join(root, "dist", path.basename(url));
    return response.end(fs.existsSync(file) ? fs.readFileSync(file) : checkingWorker);
  });
  const results: number[][] = [];
  await inFreshTab(async ({ page }) => {
    await page.goto(origin);
    await page.setInputFiles("input", files);
    for (let run = 0; run < runs; run++) {
      results.push(
        await page.evaluate(`new Promise((resolve) => {
          const worker = new Worker("checking.js", { type: "module" });
          worker.onmessage = ({ data }) => resolve(data);
          worker.postMessage([...document.querySelector("input").files]);
        })`),
      );
    }
  });
  for (const file of files) fs.rmSync(file);
  const speed = (column: number) =>
    percentile(
      results.map((result) => Number(result[2]) / 1000 / Number(result[column])),
      0.5,
    );
  return { reading: speed(0), checking: speed(1) };
}
