// What the writer of a report, its page and its worker agree on.
import type { Annotations } from "../picture/types.ts";
import type { AttributeTexts } from "../viewer/attributes.ts";
import type { Source } from "../viewer/sources.ts";

/**
 * The global that tells a worker that it runs in a report. It then asks the page for every file as
 * plain bytes: from file://, WebKit lets no worker read a Blob, and Chromium loses a compiled module
 * that is sent through a channel.
 */
export const IN_REPORT = "netloupeInReport";

/** An empty File of this type, with a role after it, stands for that role's file in the page. */
export const STAND_IN_TYPE = "application/x-netloupe-";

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

/** The name under which the report's page holds this file, if it does. */
export function roleInReport(source: Source | undefined): string | undefined {
  const type = source && "blob" in source ? source.blob.type : "";
  return type.startsWith(STAND_IN_TYPE) ? type.slice(STAND_IN_TYPE.length) : undefined;
}
