// Only compiled. Each expected error shows that a type has not decayed to `any`.
import type { Annotations, ModelInfo, NetloupeViewer } from "netloupe";

const viewer: NetloupeViewer = document.createElement("netloupe-viewer");
const annotations: Annotations = { title: "Latency", nodes: { conv1: { value: 1.8 } } };
viewer.annotations = annotations;
viewer.theme = "dark";
viewer.addEventListener("select", ({ detail }) => detail.selection?.name.toUpperCase());
export const model: ModelInfo = await viewer.open("model.onnx");
export const picture: Blob = await viewer.export("svg");

// @ts-expect-error
viewer.theme = "sepia";
// @ts-expect-error
viewer.addEventListener("load", ({ detail }) => detail.model.colour);
// @ts-expect-error
document.querySelector("netloupe-viewer")?.export("gif");
