import { assets } from "./assets.ts";
import { check } from "./check.ts";
import { compare } from "./compare.ts";
import { cut } from "./cut.ts";
import { inspect } from "./inspect.ts";
import { layers } from "./layers.ts";
import { memory } from "./memory.ts";
import { render } from "./render.ts";
import { tensor } from "./tensor.ts";
import { view } from "./view.ts";

/** In the order of --help. */
export const commands = [
  inspect,
  render,
  view,
  compare,
  layers,
  memory,
  cut,
  check,
  tensor,
  assets,
];
