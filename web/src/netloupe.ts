// The widget: importing this defines <netloupe-viewer>.
import { NetloupeViewer } from "./viewer/element.ts";

export type { CutReport, MemoryReport, ModelInfo, TargetReport } from "./core/types.ts";
export type { Annotation, Annotations } from "./picture/types.ts";
export type * from "./viewer/api.ts";
export { NetloupeViewer };

declare global {
  interface HTMLElementTagNameMap {
    "netloupe-viewer": NetloupeViewer;
  }
}

// There is no registry on a server, and a page may well include the script twice.
if (globalThis.customElements && !customElements.get("netloupe-viewer")) {
  customElements.define("netloupe-viewer", NetloupeViewer);
}
