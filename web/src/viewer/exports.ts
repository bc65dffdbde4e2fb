import type { JobRequest } from "../core/types.ts";
import { svgPieces } from "../picture/export.ts";
import { renderPng } from "../picture/png.ts";
import type { ExportRequest } from "../picture/types.ts";
import type { JobOptions } from "../worker/client.ts";
import type { ExportFormat } from "./api.ts";
import type { Explorer } from "./explorer.ts";
import { download, downloadName } from "./files.ts";

const MEDIA_TYPES = { svg: "image/svg+xml", json: "application/json", csv: "text/csv" };

function pictureRequest({ graph, heat, viewer }: Explorer): ExportRequest {
  const { options, canvas, annotations } = viewer;
  return { graph, options, theme: canvas.theme, overlay: heat ?? annotations };
}

export function exportBlob(
  explorer: Explorer,
  format: ExportFormat,
  options: JobOptions = {},
): Promise<Blob> {
  return explorer.whileOpen(makeBlob(explorer, format, options));
}

async function makeBlob(
  explorer: Explorer,
  format: ExportFormat,
  options: JobOptions,
): Promise<Blob> {
  const { session, viewer } = explorer;
  const pieces: BlobPart[] = [];
  switch (format) {
    case "png": {
      const { blob, notice } = await renderPng(
        session.renderer,
        pictureRequest(explorer),
        options.signal,
      );
      if (notice) viewer.notices.say(notice);
      return blob;
    }
    case "svg":
      for await (const piece of svgPieces(session.renderer, pictureRequest(explorer))) {
        options.signal?.throwIfAborted();
        pieces.push(piece);
      }
      break;
    case "json":
      pieces.push(await viewer.core.run({ kind: "json" }, options));
      break;
    case "csv":
      pieces.push(await viewer.core.run({ kind: "csv", query: {} }, options));
      break;
    default:
      throw new TypeError(`Can't export as ${format}: choose svg, png, json or csv.`);
  }
  return new Blob(pieces, { type: MEDIA_TYPES[format] });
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

/** The kind of job is also the file's extension. */
export function saveJob(explorer: Explorer, request: JobRequest, stem: string): void {
  const name = downloadName(stem, request.kind);
  save(explorer, name, (options) => explorer.viewer.core.run(request, options));
}
