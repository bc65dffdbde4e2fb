// What makes the page in dist/ an app that can be installed, and what it says of the formats.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Plugin } from "vite";
import formats from "../../src/formats/formats.json" with { type: "json" };

const dist = path.resolve(import.meta.dirname, "../../dist");
const NOT_FOR_THE_PAGE = ["cli.js", "core.js", "inline.js", "notebook.js"];

const titles = formats
  .map(({ title }) => title)
  .sort((one, other) => one.localeCompare(other, "en"));
const description = `View and compare ${new Intl.ListFormat("en-GB").format(titles)} models in your browser.`;

const logo = fs.readFileSync(path.join(dist, "../web/public/logo.svg"), "utf8");
/** In the page itself, which saves the first visit a request. */
const icon = `data:image/svg+xml,${logo.replace(/\n */g, "").replaceAll('"', "'").replace(/[#<>]/g, encodeURIComponent)}`;

export const withPlaceholdersFilled: Plugin = {
  name: "with-placeholders-filled",
  transformIndexHtml: (html) =>
    html
      .replace("{{description}}", description)
      .replace("{{icon}}", icon)
      .replace("<li>{{formats}}</li>", titles.map((title) => `<li>${title}</li>`).join("")),
};

export function writeManifest(): void {
  // A system goes by the last ending alone, and most files with these are not models.
  const endings = formats
    .flatMap(({ extensions }) => extensions)
    .filter((ending) => /^\.\w+$/.test(ending) && ending !== ".xml");
  const iconOf = (size: number) => ({
    src: `icon-${size}.png`,
    sizes: `${size}x${size}`,
    type: "image/png",
    purpose: "any maskable",
  });
  const manifest = {
    name: "netloupe",
    description,
    start_url: "./",
    display: "standalone",
    background_color: "#ffffff",
    icons: [iconOf(192), iconOf(512)],
    file_handlers: [{ action: "./", accept: { "application/octet-stream": endings } }],
  };
  fs.writeFileSync(path.join(dist, "app.webmanifest"), JSON.stringify(manifest, null, 2));
}

const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("base64");

/** The constants of the service worker, once all else is in dist/. */
export function appConstants() {
  const names = fs.readdirSync(dist).filter((name) => !NOT_FOR_THE_PAGE.includes(name));
  const entries = names.map((name) => [
    name === "index.html" ? "" : name,
    `sha256-${hashOf(fs.readFileSync(path.join(dist, name)))}`,
  ]);
  const files = JSON.stringify(Object.fromEntries(entries));
  return { APP_FILES: files, APP_VERSION: JSON.stringify(hashOf(files)) };
}
