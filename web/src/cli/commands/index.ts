import { assets } from "./assets.ts";
import { check } from "./check.ts";
import { inspect } from "./inspect.ts";
import { layers } from "./layers.ts";
import { render } from "./render.ts";
import { tensor } from "./tensor.ts";
import { view } from "./view.ts";

/** In the order of --help. */
export const commands = [inspect, render, view, layers, check, tensor, assets];
