// Measures opening and moving in Chromium, and prints Markdown. docs/performance.md has the method.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { zipOpening } from "./archives.ts";
import { frameWork, inFreshTab, peakMebibytes, percentile, settle } from "./browser.ts";
import { checkSpeed, farEnd } from "./core.ts";
import { firstVisitor, LINES } from "./first-visit.ts";
import { generated, root, withHeavy } from "./models.ts";
import { openByUrl } from "./url.ts";
import { domSize, netloupe, netron, type Viewer, wheel } from "./viewers.ts";
import { weightFile } from "./weight-files.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    netron: { type: "string" },
    model: { type: "string", multiple: true, default: [] },
    runs: { type: "string", default: "5" },
  },
});
const ours = await netloupe(path.join(root, "dist"));
const theirs = flags.netron ? await netron(flags.netron) : undefined;
const formats = ["circle", "mnn", "om", "onnx", "rknn", "tflite", "tnn"];

/** Medians, each run in a new browser. */
async function measure(viewer: Viewer | undefined, files: string[]) {
  const times: number[] = [];
  const peaks: number[] = [];
  for (let run = 0; viewer && run < Number(flags.runs); run++) {
    await inFreshTab(async (tab) => {
      times.push(await viewer.open(tab, files));
      peaks.push(await peakMebibytes(tab));
    });
  }
  return { ms: percentile(times, 0.5), mib: percentile(peaks, 0.5) };
}

/** ncnn and OpenVINO keep their weights beside the graph. */
function withWeightFile(file: string): string[] {
  const weights = file.replace(/\.(param|xml)$/, ".bin");
  return weights !== file && fs.existsSync(weights) ? [file, weights] : [file];
}

function row(...cells: (string | number | undefined)[]): void {
  const text = (cell: string | number | undefined) => {
    if (typeof cell === "string") return cell;
    return cell === undefined || Number.isNaN(cell)
      ? "-"
      : cell.toFixed(Math.abs(cell) < 30 ? 1 : 0);
  };
  console.log(`| ${cells.map(text).join(" | ")} |`);
}

function table(...titles: string[]): void {
  console.log();
  row(...titles);
  row(...titles.map(() => "---"));
}

const sections: Record<string, () => Promise<void>> = {
  async "first-visit"() {
    table("Model, line", "Floor, ms", "netloupe, ms", "Netron, ms", "Times faster");
    const folders = [path.join(import.meta.dirname, "floor"), path.join(root, "dist")];
    if (flags.netron) folders.push(path.join(flags.netron, "source"));
    for (const file of flags.model) {
      for (const line of LINES) {
        const viewers = [];
        for (const folder of folders) {
          viewers.push({ visit: await firstVisitor(folder, file, line), times: [] as number[] });
        }
        // In turns, so that a slow spell of the machine falls on all of them.
        for (let run = 0; run < Number(flags.runs); run++) {
          for (const { visit, times } of viewers) times.push(await visit());
        }
        const [floor, own, other] = viewers.map(({ times }) => percentile(times, 0.5));
        row(
          `${path.basename(file)}, ${line.title}`,
          floor,
          own,
          other,
          own && other && other / own,
        );
      }
    }
  },

  async opening() {
    table("Model", "netloupe, ms", "MiB", "Netron, ms", "MiB", "Times faster");
    const models = flags.model.filter((file) => !file.endsWith(".mnn"));
    const transformers = [generated("transformer", 1000), generated("transformer", 300, 1000)];
    for (const file of [...models, ...transformers]) {
      const own = await measure(ours, withWeightFile(file));
      const other = await measure(theirs, withWeightFile(file));
      row(path.basename(file), own.ms, own.mib, other.ms, other.mib, other.ms / own.ms);
    }
  },

  // Netron doesn't finish the large MNN graphs, so they are held against a plain chain.
  async mnn() {
    table("Model", "ms", "A chain of as many nodes, ms", "Ratio");
    const { openModel } = await import(path.join(root, "dist/core.js"));
    for (const file of flags.model.filter((name) => name.endsWith(".mnn"))) {
      const session = await openModel({ name: "model", bytes: fs.readFileSync(file) });
      const { nodes } = session.model().graphs[0];
      const real = await measure(ours, [file]);
      const chain = await measure(ours, [generated("chain", nodes)]);
      row(`${path.basename(file)} (${nodes} nodes)`, real.ms, chain.ms, real.ms / chain.ms);
    }
  },

  async growth() {
    table(
      "Graph",
      "10,000 nodes, ms",
      "MiB",
      "100,000 nodes, ms",
      "MiB",
      "Time grows",
      "Memory grows",
    );
    for (const shape of ["chain", "transformer", "densenet"]) {
      const small = await measure(ours, [generated(shape, 10_000)]);
      const large = await measure(ours, [generated(shape, 100_000)]);
      row(
        shape,
        small.ms,
        small.mib,
        large.ms,
        large.mib,
        large.ms / small.ms,
        large.mib / small.mib,
      );
    }
  },

  async million() {
    table("Transformer", "ms", "MiB", "Panning, 95th percentile, ms");
    for (const nodes of [100_000, 1_000_000]) {
      const file = generated("transformer", nodes);
      const { ms, mib } = await measure(ours, [file]);
      const panning = await inFreshTab(async (tab) => {
        await ours.open(tab, [file]);
        await settle(tab);
        return frameWork(tab, 120, wheel("40", false));
      });
      row(`${nodes} nodes`, ms, mib, percentile(panning, 0.95));
    }
  },

  async "weight-files"() {
    table("1,000 tensors", "ms", "Times the tiny one's", "MiB more", "By URL, KB sent");
    for (const format of ["safetensors", "gguf"] as const) {
      const files: Record<string, string> = {
        tiny: weightFile(format, 32e3),
        "20 GB": weightFile(format, 20e9),
        ...(format === "gguf" && { "tiny, 250,000 tokens": weightFile(format, 32e3, 250_000) }),
      };
      let tiny: { ms: number; mib: number } | undefined;
      for (const [title, file] of Object.entries(files)) {
        const own = await measure(ours, [file]);
        tiny ??= own;
        const { bytes } = await openByUrl(ours, file, 0);
        row(`${format}, ${title}`, own.ms, own.ms / tiny.ms, own.mib - tiny.mib, bytes / 1000);
        fs.rmSync(file);
      }
    }
  },

  async weights() {
    table(
      "300 nodes",
      "1 MB, ms",
      "1 GB, ms",
      "MiB more",
      "3 GB, ms",
      "5 GB, ms",
      "Far end",
      "Netron 1 GB, ms",
    );
    for (const format of formats) {
      const results = [];
      for (const bytes of [1e6, 1e9, 3e9, 5e9]) {
        const result = await withHeavy(format, 300, bytes, async (files) => ({
          ...(await measure(ours, files)),
          last: await farEnd(files),
          netron: await measure(format === "onnx" && bytes === 1e9 ? theirs : undefined, files),
        }));
        results.push(result);
      }
      const [tiny, one, three, five] = results;
      const ends = results.every((result) => !result || result.last === "42") ? "right" : "WRONG";
      const more = one && tiny && one.mib - tiny.mib;
      row(format, tiny?.ms, one?.ms, more, three?.ms, five?.ms, ends, one?.netron.ms);
    }
  },

  async url() {
    table(
      "1 GB by URL",
      "On loopback, ms",
      "At 40 ms, ms",
      "Requests",
      "Share of its bytes sent, %",
    );
    const report = async (name: string, file: string) => {
      const [near, far] = [await openByUrl(ours, file, 0), await openByUrl(ours, file, 40)];
      row(name, near.ms, far.ms, `${far.requests}`, far.bytes / 1e7);
    };
    for (const format of formats) {
      await withHeavy(format, 300, 1e9, ([file = ""]) => report(format, file));
    }
    await report("onnx, a transformer", generated("transformer", 3000, 1000));
  },

  async zip() {
    table("A zip of 500 files, ms", "Of 5,000, ms", "Time grows");
    const runs = Number(flags.runs);
    const [few, many] = [await zipOpening(500, runs), await zipOpening(5000, runs)];
    row(few, many, many / few);
  },

  async frames() {
    table("Main-thread work per frame", "Median, ms", "95th percentile, ms", "Elements");
    const report = (name: string, work: number[], elements?: number) =>
      row(name, percentile(work, 0.5), percentile(work, 0.95), elements);
    for (const shape of ["chain", "transformer", "densenet"]) {
      await inFreshTab(async (tab) => {
        await ours.open(tab, [generated(shape, 100_000)]);
        await settle(tab);
        const elements = () => tab.page.evaluate<number>(domSize);
        report(`${shape}, 100,000 nodes, zoom`, await ours.zoom(tab), await elements());
        const panning = [];
        let most = 0;
        for (let level = 0; level < 5; level++) {
          panning.push(...(await frameWork(tab, 40, wheel("frame < 30 ? 40 : -40", false))));
          most = Math.max(most, await elements());
          await frameWork(tab, 10, wheel("5", true));
        }
        report(`${shape}, 100,000 nodes, pan at five zooms`, panning, most);
      });
    }
    await inFreshTab(async (tab) => {
      if (!theirs) return;
      await theirs.open(tab, [generated("chain", 5000)]);
      const elements = await tab.page.evaluate<number>("document.querySelectorAll('*').length");
      report("Netron, chain, 5,000 nodes, zoom", await theirs.zoom(tab), elements);
    });
  },

  async check() {
    table("Weight check", "Reading alone, MB/s", "Checking, MB/s", "Share, %");
    for (const type of ["float32", "int8"] as const) {
      const { reading, checking } = await checkSpeed(type, Number(flags.runs));
      row(type, reading, checking, (100 * checking) / reading);
    }
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) {
  const section = sections[name];
  if (!section) throw new Error(`The sections are ${Object.keys(sections).join(", ")}.`);
  await section();
}
