// Compares two files in a process of its own, so that its peak memory is that of this alone.
// Prints the milliseconds of each phase as JSON.
import fs from "node:fs";
import path from "node:path";
import type * as Core from "../../web/src/core/index.ts";
import { root } from "../open/models.ts";

const { openModel }: typeof Core = await import(path.join(root, "dist/core.js"));

function fileAt(place: string) {
  const descriptor = fs.openSync(place, "r");
  const read = (offset: number, into: Uint8Array) =>
    fs.readSync(descriptor, into, 0, into.length, offset);
  return { name: path.basename(place), bytes: { size: fs.fstatSync(descriptor).size, read } };
}

/** A model, and its weights if they lie beside it. */
const open = (place: string) =>
  openModel([place, `${place}.data`].filter((each) => fs.existsSync(each)).map(fileAt));

async function timed<Result>(work: () => Result): Promise<[number, Awaited<Result>]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

const peakMebibytes = () => process.resourceUsage().maxRSS / 1024;
const places = process.argv.slice(2);
// The first model pays for compiling the code.
(await open(path.join(root, "web/public/sample.onnx"))).close();

const [opening, [left, right]] = await timed(() => Promise.all(places.map(open)));
if (!left || !right) throw new Error("Give two models.");
left.compareWith(right);
const [structure] = await timed(() => left.document.comparison());
const before = peakMebibytes();
const [weights] = await timed(() => {
  while (left.document.compareWeights() < 1);
});
const moreMebibytes = peakMebibytes() - before;
const { rows, onlyLeft, onlyRight } = left.document.comparison();

const [checking] = await timed(() => [left, right].map((each) => [...each.run({ kind: "check" })]));
const [reading] = await timed(() => {
  const piece = new Uint8Array(2 ** 20);
  for (const { bytes } of places
    .map((place) => `${place}.data`)
    .filter(fs.existsSync)
    .map(fileAt)) {
    for (let offset = 0; offset < bytes.size; offset += piece.length) bytes.read(offset, piece);
  }
});
const matched = rows - onlyLeft - onlyRight;
console.log(
  JSON.stringify({ opening, structure, weights, moreMebibytes, checking, reading, matched }),
);
