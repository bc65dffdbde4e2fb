// The manual's links lead somewhere, and its lists are complete.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import formats from "../../src/formats/formats.json" with { type: "json" };
import { root } from "./support.ts";

const read = (name: string) => fs.readFileSync(path.join(root, name), "utf8");
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, "");

const pages = fs
  .readdirSync(path.join(root, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

function linksOf(page: string) {
  const text = prose(page).replace(/`[^`\n]*`/g, "code");
  return [...text.matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    file: file ? path.join(path.dirname(page), file) : page,
    anchor,
  }));
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test("every link in the manual leads to a file, and to a heading in it", () => {
  const broken = ["README.md", ...pages].flatMap((page) =>
    linksOf(page)
      .filter(
        ({ file, anchor }) =>
          !fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)),
      )
      .map(({ file, anchor }) => `${page}: ${file}#${anchor}`),
  );
  assert.deepEqual(broken, []);
});

test("the README leads to every page, and the table of formats to every format's", () => {
  const linked = [...linksOf("README.md"), ...linksOf("docs/formats.md")].map(({ file }) => file);
  assert.deepEqual(
    pages.filter((page) => !linked.includes(page)),
    [],
  );
});

test("every format is named wherever formats are listed", () => {
  const { keywords } = JSON.parse(read("package.json"));
  for (const { name, title } of formats) {
    assert.ok(keywords.includes(name), `package.json lacks ${name}`);
    for (const page of ["README.md", "docs/formats.md", "dist/index.html"]) {
      assert.match(read(page), new RegExp(`\\b${title}\\b`), `${page} lacks ${title}`);
    }
  }
});
