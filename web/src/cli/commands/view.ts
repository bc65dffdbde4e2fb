import fs from "node:fs";
import path from "node:path";
import { command, type Flags, UsageError } from "../command.ts";
import { withName } from "../disk.ts";
import { openModel, readingOptions } from "../model.ts";
import { printable } from "../output.ts";
import { profileOption } from "../profile.ts";
import { defaultHost, type ServedFile, serve } from "../server.ts";
import { targetOption } from "../target.ts";

const options = {
  metadata: readingOptions.metadata,
  entry: readingOptions.entry,
  ...profileOption,
  ...targetOption,
  host: { type: "string" },
  port: { type: "string" },
} as const;

/** Whether the file, or what it links to, is hidden or lies in a hidden folder below this one. */
function isHidden(file: string, folder: string): boolean {
  const real = path.relative(fs.realpathSync(folder), fs.realpathSync(file));
  const steps = [path.relative(folder, file), real].flatMap((each) => each.split(path.sep));
  return steps.some((step) => step.startsWith(".") && step !== "..");
}

/** A service worker would outlive this server, and answer for the next one on its port. */
const NOT_SERVED = ["cli.js", "core.js", "service-worker.js"];

/** The files to serve, by address. */
class Site extends Map<string, ServedFile> {
  /** Returns the address. */
  add(name: string, file: string, isData = true): string {
    const address = name.split("/").map(encodeURIComponent).join("/");
    this.set(address, { realPath: withName(file, () => fs.realpathSync(file)), isData });
    return address;
  }

  addPage(): void {
    for (const entry of fs.readdirSync(import.meta.dirname, { withFileTypes: true })) {
      if (!entry.isFile() || NOT_SERVED.includes(entry.name)) continue;
      const file = path.join(import.meta.dirname, entry.name);
      this.add(entry.name === "index.html" ? "" : entry.name, file, false);
    }
  }

  /** Opening the model here tells which companions it uses, and refuses a bad file at once. */
  async addModel(folder: string, place: string, flags: Flags<typeof options>) {
    const { session, file, entry } = await openModel(place, flags);
    const used = session.model().companions.map((companion) => companion.path);
    session.close();
    const beside = `${folder}/${path.posix.dirname(file.path)}`;
    const companions: string[] = [];
    for (const relative of used) {
      const companion = file.folder.found.get(relative);
      if (!companion) continue;
      if (isHidden(companion, path.dirname(file.folder.modelFile))) {
        console.error(`warning: ${printable(relative)} is a hidden file, and is not served.`);
      } else {
        companions.push(this.add(path.posix.join(beside, relative), companion));
      }
    }
    const address = this.add(`${folder}/${file.path}`, file.folder.modelFile);
    return {
      url: entry === undefined ? address : `${address}#${encodeURIComponent(entry)}`,
      // The page finds the companions that the model names, but can't list a folder for others.
      unnamedCompanions: file.folder.wasListed ? companions : [],
    };
  }
}

export const view = command({
  name: "view",
  operands: ["FILE", "[OTHER]"],
  usage: "[--port N]",
  summary: "Serve the viewer with this model, or comparing the two",
  options,
  help: [
    "--host ADDRESS             Listen there, not on 127.0.0.1. The link then holds a secret token",
    "--port N                   Listen on this port, not on any free one",
  ],

  async run([file, other], flags) {
    const port = Number(flags.port ?? 0);
    if (!Number.isInteger(port) || port < 0 || port > 65535) {
      throw new UsageError(`--port is "${flags.port}", but must be a number up to 65535.`);
    }
    const site = new Site();
    site.addPage();
    const model = await site.addModel("model", file, flags);
    const query = new URLSearchParams({ url: model.url });
    for (const companion of model.unnamedCompanions) query.append("companion", companion);
    if (other) query.set("compare", (await site.addModel("other", other, flags)).url);
    for (const role of ["profile", "target"] as const) {
      const given = flags[role];
      if (given) query.set(role, site.add(`${role}/${path.basename(given)}`, given));
    }
    for (const [index, table] of (flags.metadata ?? []).entries()) {
      query.append("metadata", site.add(`operators/${index}.json`, table));
    }

    console.log(`${await serve(site, flags.host || defaultHost, port)}?${query}`);
    console.error("Open this address in a browser. Ctrl+C stops the server.");
  },
});
