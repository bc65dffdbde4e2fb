// A browser runs code slowly the first time, and loads a font when it is first drawn. So while the
// page waits for its user, a viewer that nobody sees opens the samples.
import { fontSpecimens } from "../picture/fonts.ts";

const SAMPLES = ["sample.onnx", "sample.tflite"];

/** The signal says that the user has a model to open. */
export async function warmUp(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const unseen = document.createElement("netloupe-viewer");
  unseen.style.height = "100%";
  const holder = document.createElement("div");
  holder.className = "warm-up";
  holder.inert = true;
  holder.attachShadow({ mode: "closed" }).append(unseen, ...fontSpecimens());
  document.body.append(holder);

  const end = () => {
    unseen.close();
    holder.remove();
  };
  signal.addEventListener("abort", end);
  try {
    for (const sample of SAMPLES) await unseen.open(sample);
  } catch {
    // It was stopped, or the site has no samples. Either way nothing is lost.
  }
  end();
}
