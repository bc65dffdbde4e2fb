// Makes files of the model, and hands them to the user.
import type { JobRequest } from "../core/types.ts";
import { svgPieces } from "../picture/export.ts";
import { renderPng } from "../picture/png.ts";
import type { ExportRequest } from "../picture/types.ts";
import type { JobOptions } from "../worker/client.ts";
import type { ExportFormat } from "./api.ts";
import { customColors } from "./colors.ts";
import type { Explorer } from "./explorer.ts";

const MEDIA_TYPES = { svg: "image/svg+xml", json: "application/json", csv: "text/csv" };

interface ExportOptions extends JobOptions {
  /** Where a picture is to differ from the one on screen. */
  picture?: Partial<ExportRequest>;
}

function pictureRequest({ graph, heat, state, viewer }: Explorer, { picture }: ExportOptions) {
  const { options, theme } = viewer;
  return {
    graph,
    options,
    theme,
    overlay: heat ?? state.annotations,
    colors: customColors(viewer.host),
    ...picture,
  };
}

export async function exportBlob(
  explorer: Explorer,
  format: ExportFormat,
  options: ExportOptions,
): Promise<Blob> {
  const { session, core, viewer } = explorer;
  const pieces: BlobPart[] = [];
  switch (format) {
    case "png": {
      const { blob, notice } = await renderPng(
        session.renderer,
        pictureRequest(explorer, options),
        options.signal,
      );
      if (notice) viewer.notices.say(notice);
      return blob;
    }
    case "svg":
      for await (const piece of svgPieces(session.renderer, pictureRequest(explorer, options))) {
        options.signal?.throwIfAborted();
        pieces.push(piece);
      }
      break;
    case "json":
      pieces.push(await core.run({ kind: "json" }, options));
      break;
    case "csv":
      pieces.push(await core.run({ kind: "csv", query: {} }, options));
      break;
    default:
      throw new TypeError(`Can't export as ${format}: choose svg, png, json or csv.`);
  }
  return new Blob(pieces, { type: MEDIA_TYPES[format] });
}

/** Keeps letters and digits of any script, so that a model's text can't pose as a path or type. */
function downloadName(stem: string, extension: string): string {
  const words = stem.match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? ["model"];
  return `${[...words.join("_")].slice(0, 60).join("")}.${extension}`;
}

function download(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  // The browser gives no sign of when it has begun to read.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function save(explorer: Explorer, name: string, make: (options: JobOptions) => Promise<Blob>) {
  explorer.viewer.notices.track(`Saving ${name}`, async (options) => {
    const blob = await make(options);
    if (!options.signal.aborted) download(blob, name);
  });
}

export function saveExport(explorer: Explorer, format: ExportFormat): void {
  const name = downloadName(explorer.stem, format);
  save(explorer, name, (options) => exportBlob(explorer, format, options));
}

export function saveReport(explorer: Explorer, hasWeights: boolean): void {
  save(explorer, downloadName(explorer.stem, "html"), async (options) =>
    (await import("../report/make.ts")).reportBlob(explorer, hasWeights, options),
  );
}

/** The kind of job is also the file's extension. */
export function saveJob(explorer: Explorer, request: JobRequest, stem: string): void {
  const name = downloadName(stem, request.kind);
  save(explorer, name, (options) => explorer.core.run(request, options));
}
