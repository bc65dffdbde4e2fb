// Uses netloupe/core as a Node program would.
import { readFileSync } from "node:fs";
import { ModelError, openModel, svgPieces } from "netloupe/core";

const session = await openModel({ name: "model", bytes: readFileSync(process.argv[2]) });
let svg = "";
for await (const piece of svgPieces(session.stage, { graph: 0 })) svg += piece;
const { format } = session.model();
const firstNode = session.node(0, 0).name;
session.close();

const error = await openModel({ name: "empty.onnx", bytes: new Uint8Array() }).catch((e) => e);
const refusal = error instanceof ModelError && error.message;
console.log(JSON.stringify({ format, firstNode, svg, refusal }));
