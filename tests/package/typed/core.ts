// Only compiled. Each expected error shows that a type has not decayed to `any`.
import { ModelError, type NodeInfo, openModel, svgPieces } from "netloupe/core";

const session = await openModel({ name: "model.onnx", bytes: new Uint8Array() });
export const first: NodeInfo = session.node(0, 0);
export const pieces: AsyncIterable<string> = svgPieces(session.stage, { graph: 0, theme: "dark" });
export const isRefusal = (error: unknown) => error instanceof ModelError;

// @ts-expect-error
session.model().colour;
// @ts-expect-error
svgPieces("a stage", { graph: 0 });
// @ts-expect-error
openModel("model.onnx");
