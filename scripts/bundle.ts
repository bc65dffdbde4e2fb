// Bundles web/ and the WebAssembly module into dist/. scripts/build runs it.
import fs from "node:fs";
import path from "node:path";
import { build, type InlineConfig, type Plugin, type Rolldown } from "vite";
import { appConstants, withPlaceholdersFilled, writeManifest } from "./lib/app.ts";
import { noticesText, recordPackages } from "./lib/notices.ts";
import { writeParts, writePartUrls } from "./lib/parts.ts";

const root = path.resolve(import.meta.dirname, "..");
const at = (relative: string) => path.join(root, relative);
const { version } = JSON.parse(fs.readFileSync(at("package.json"), "utf8"));

// Vite would inline the files that `new URL(name, import.meta.url)` names, or warn that it can't.
// They lie beside the bundles, and the pattern must survive for the bundlers of our users.
const keepUrls: Plugin = {
  name: "keep-urls",
  enforce: "pre",
  transform: (code) => code.replace(/new URL\((?=["'](\.\/)?netloupe)/g, "$&/* @vite-ignore */"),
  renderChunk: (code) => code.replace(/\/\* @vite-ignore \*\//g, ""),
};

/** Vite wraps each `import()` in code that preloads, even when there is nothing to preload. */
const withoutPreloading: Plugin = {
  name: "without-preloading",
  transform: (_code, id) =>
    id.includes("vite/preload-helper") ? "export const __vitePreload = (load) => load();" : null,
};

/** The other fields of the list of formats are for the build alone. */
const shortFormatList: Plugin = {
  name: "short-format-list",
  enforce: "pre",
  transform: (code, id) =>
    id.endsWith("/formats.json")
      ? JSON.stringify(JSON.parse(code), ["name", "title", "extensions"])
      : null,
};

/** netloupe.js only passes this chunk on, so the page saves a request. */
const pageUsesWidget: Plugin = {
  name: "page-uses-widget",
  enforce: "pre",
  resolveId: (id) =>
    id.endsWith("/netloupe.ts") ? { id: "./netloupe-viewer.js", external: true } : null,
};

/** Puts the head start into the page itself. */
function withHeadStart(file: string): Plugin {
  const script = fs.readFileSync(file, "utf8").trim();
  fs.rmSync(file);
  return {
    name: "with-head-start",
    transformIndexHtml: {
      order: "post",
      handler: (html) =>
        html
          .replace(/^ +/gm, "")
          // The head start lifts this unless a link is opened. Vite would drop it from the source.
          .replace('<script type="module"', '$& blocking="render"')
          // Before the style sheet, for which a later script would wait.
          .replace("<title>", () => `<script>{${script}}</script>\n<title>`),
    },
  };
}

/** What the first picture needs is one chunk, and each `import()` leads to others. */
const chunks = {
  chunkFileNames: "netloupe-[name].js",
  codeSplitting: { groups: [{ name: "viewer", tags: ["$initial" as const] }] },
};

interface BundleOptions extends InlineConfig {
  splitting?: Rolldown.OutputOptions;
  format?: "iife";
}

async function bundle(
  input: string,
  name: string,
  { splitting = { codeSplitting: false }, format, ...extra }: BundleOptions = {},
): Promise<void> {
  await build({
    configFile: false,
    root: at("web"),
    base: "./",
    logLevel: "warn",
    publicDir: false,
    resolve: {
      alias: [
        { find: "#generated", replacement: at("build/generated") },
        { find: "#wasm", replacement: at("build/wasm") },
        // This flavour of Lit runs in browsers too, and can be imported where there is no DOM.
        { find: /^lit-html$/, replacement: at("node_modules/lit-html/node/lit-html.js") },
        { find: /^lit-html\/(.+)/, replacement: at("node_modules/lit-html/node/$1") },
      ],
    },
    ...extra,
    define: { NETLOUPE_VERSION: JSON.stringify(version), ...extra.define },
    plugins: [
      keepUrls,
      withoutPreloading,
      shortFormatList,
      recordPackages,
      ...(extra.plugins ?? []),
    ],
    build: {
      outDir: at("dist"),
      emptyOutDir: false,
      target: ["safari17", "firefox128", "chrome120"],
      modulePreload: false,
      assetsInlineLimit: 0,
      rolldownOptions: {
        input: at(input),
        preserveEntrySignatures: input.endsWith(".html") ? false : "strict",
        output: {
          format,
          entryFileNames: name,
          assetFileNames: "page[extname]",
          ...splitting,
        },
      },
      ...extra.build,
    },
  });
}

writePartUrls();
fs.rmSync(at("dist"), { recursive: true, force: true });
await bundle("web/src/netloupe.ts", "netloupe.js", { splitting: chunks });
// It may run from a blob: URL, against which no name can be resolved.
const fromMemory = { define: { "import.meta.url": '"netloupe:/"' } };
await bundle("web/src/inline.ts", "inline.js", fromMemory);
await bundle("web/src/report/page.ts", "netloupe-report.js", fromMemory);
await bundle("web/src/report/worker.ts", "netloupe-report-worker.js", {
  define: { ...fromMemory.define, "import.meta": "{}" },
  format: "iife",
});
await bundle("web/src/notebook/widget.ts", "notebook.js");
await bundle("web/src/worker/main.ts", "netloupe-worker.js");
await bundle("web/src/core/index.ts", "core.js");
await bundle("web/src/page/head-start.ts", "head-start.js");
await bundle("web/index.html", "page.js", {
  splitting: { chunkFileNames: "page-[name].js" },
  publicDir: "public",
  plugins: [pageUsesWidget, withPlaceholdersFilled, withHeadStart(at("dist/head-start.js"))],
});
// Minified, in place of the copy from public/.
await bundle("web/public/page.css", "page.css");
await bundle("web/src/cli/main.ts", "cli.js", { build: { ssr: true }, ssr: { noExternal: true } });
fs.chmodSync(at("dist/cli.js"), 0o755);
writeParts();
fs.writeFileSync(at("dist/netloupe-notices.txt"), noticesText());
writeManifest();
await bundle("web/src/app/service-worker.ts", "service-worker.js", {
  define: appConstants(),
  format: "iife",
});
