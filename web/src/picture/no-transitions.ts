// The bundler gives d3-zoom this in place of d3-transition and d3-interpolate. Gestures glides by
// itself, and those two would be a fifth of the viewer's script.
import { selection } from "d3-selection";

export function interrupt(): void {}
export const interpolateZoom = undefined;

selection.prototype.interrupt = function (this: unknown) {
  return this;
};
