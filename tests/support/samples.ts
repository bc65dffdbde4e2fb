// Each format's small model, as a path below the folder of samples.
import list from "../../src/formats/formats.json" with { type: "json" };

const WEIGHT_FILES = {
  gguf: "gguf/language_model.gguf",
  safetensors: "safetensors/state_dict.safetensors",
};

export const formats = list.map((format) => format.name);
/** These have a sample called convnet, with a convolution in it. */
export const graphFormats = formats.filter((format) => !(format in WEIGHT_FILES));

export function mainSample(format: string): string {
  const extension = list.find((each) => each.name === format)?.extensions[0];
  return WEIGHT_FILES[format] ?? `${format}/convnet${extension}`;
}
