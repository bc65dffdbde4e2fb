// The static page: the element at full size, through its public interface alone.
import "../netloupe.ts";
import type { NetloupeViewer } from "../netloupe.ts";
import { syncAddress } from "./address.ts";
import { actAsApp } from "./app.ts";
import { PREFERENCES, rememberPreference, restorePreferences } from "./preferences.ts";

const viewer = document.querySelector("netloupe-viewer") as NetloupeViewer;
const picker = document.querySelector("input[type=file]") as HTMLInputElement;
const urlForm = document.querySelector("form") as HTMLFormElement;
const sampleLink = document.querySelector("#sample") as HTMLAnchorElement;
const pairLink = document.querySelector("#sample-pair") as HTMLAnchorElement;

restorePreferences(viewer);
syncAddress(viewer);
actAsApp(viewer);
if (!viewer.src) {
  const waiting = new AbortController();
  viewer.addEventListener("progress", () => waiting.abort());
  // The page works without it, and a visitor with a link need not download it.
  import("./warm-up.ts").then(({ warmUp }) => warmUp(waiting.signal)).catch(() => {});
}

// The head start hides it from a link. It is needed again if that fails, or is cancelled.
const restoreStartScreen = () => document.documentElement.classList.remove("opening-link");
viewer.addEventListener("error", restoreStartScreen);
setTimeout(restoreStartScreen, viewer.src ? 1000 : 0);

new MutationObserver((changes) => {
  for (const { attributeName: name } of changes) {
    if (name) rememberPreference(name, viewer.getAttribute(name));
  }
}).observe(viewer, { attributeFilter: PREFERENCES });

picker.addEventListener("change", () => {
  const files = [...(picker.files ?? [])];
  // Otherwise choosing the same file again, after exporting it anew, would be no change.
  picker.value = "";
  // The viewer shows a failure itself.
  if (files.length > 0) viewer.open(files).catch(() => {});
});

urlForm.addEventListener("submit", (event) => {
  event.preventDefault();
  viewer.src = String(new FormData(urlForm).get("url"));
});

sampleLink.addEventListener("click", (event) => {
  event.preventDefault();
  viewer.src = "sample.onnx";
});

pairLink.addEventListener("click", (event) => {
  event.preventDefault();
  viewer.src = "sample.onnx";
  viewer.compare = "sample.tflite";
});

function showTitle() {
  document.title = viewer.model ? `${viewer.model.name} · netloupe` : "netloupe";
}

viewer.addEventListener("load", showTitle);
viewer.addEventListener("close", showTitle);
