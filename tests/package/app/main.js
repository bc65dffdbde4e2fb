import "netloupe";
import { openModel } from "netloupe/core";
import modelUrl from "./sample.onnx?url";

document.querySelector("netloupe-viewer").src = modelUrl;

const bytes = new Uint8Array(await (await fetch(modelUrl)).arrayBuffer());
const session = await openModel({ name: "sample.onnx", bytes });
document.querySelector("body > output").value = `${session.model().graphs[0].nodes} nodes`;
session.close();
