// What the writer of a report, its page and its worker agree on.
import type { Annotations } from "../picture/types.ts";
import type { AttributeTexts } from "../viewer/attributes.ts";
import type { Source } from "../viewer/sources.ts";

/** Marks the files that packed.ts reads. */
export const PACKED_TYPE = "application/x-netloupe-packed";

export const PAGE_SCRIPT = "netloupe-report.js";
export const WORKER_SCRIPT = "netloupe-report-worker.js";
export const NOTICES = "netloupe-notices.txt";
export const SETTINGS = "settings";

export type ReportRole = "src" | "compare" | "profile" | "target";

export interface Settings {
  /** The name of each role's file. The page holds that file under the name of the role. */
  names: Partial<Record<ReportRole, string>>;
  attributes: AttributeTexts;
  annotations?: Annotations | null;
}

export function isPacked(source: Source | undefined): source is Source & { blob: Blob } {
  return source !== undefined && "blob" in source && source.blob.type === PACKED_TYPE;
}
