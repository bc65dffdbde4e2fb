import fs from "node:fs";
import path from "node:path";
import { command } from "../command.ts";
import { withName } from "../disk.ts";
import { printable, write } from "../output.ts";

export const assets = command({
  name: "assets",
  operands: ["DIR"],
  usage: "",
  summary: "Copy the widget's files into a site",
  options: {},

  async run([folder]) {
    const widgetFiles = fs
      .readdirSync(import.meta.dirname)
      .filter((name) => name.startsWith("netloupe"));
    withName(folder, () => fs.mkdirSync(folder, { recursive: true }));
    for (const name of widgetFiles) {
      const source = path.join(import.meta.dirname, name);
      await write(path.join(folder, name), [fs.readFileSync(source)], [source]);
    }
    console.log(`Copied the widget's ${widgetFiles.length} files to ${printable(folder)}`);
  },
});
