// The picture's colours, light then dark. A page overrides each as --netloupe-NAME.
import type { Theme } from "./types.ts";

/** A node has its category's colour as its border and, faintly, behind its title. */
export const categoryColors = {
  layer: ["#2f6fe4", "#5f9bff"],
  activation: ["#e2582b", "#ff8659"],
  pool: ["#1d9a52", "#46c980"],
  normalization: ["#0d95a3", "#35c4d1"],
  attention: ["#b43cc6", "#dc7ceb"],
  elementwise: ["#b58300", "#e3b53a"],
  reduction: ["#6c9612", "#a3cc47"],
  shape: ["#74829f", "#8e9cba"],
  transform: ["#835be6", "#ab8eff"],
  tensor: ["#a56c3c", "#cf9a6b"],
  quantization: ["#d63d8a", "#f777b4"],
  control: ["#d12f47", "#ff6b7e"],
  constant: ["#86896f", "#a7aa8e"],
  data: ["#3a88ad", "#6bb4d6"],
  dropout: ["#9580a5", "#b3a0c2"],
  custom: ["#5257c4", "#8f94f2"],
  neutral: ["#868c99", "#7c8494"],
  terminal: ["#2a3245", "#d5dbe8"],
  group: ["#55628a", "#9aa8d4"],
  // For the categories of an overlay.
  good: ["#1d9a52", "#46c980"],
  warning: ["#b57a00", "#f0b93a"],
  bad: ["#d92638", "#ff6370"],
} as const;

const colors = {
  ...categoryColors,
  background: ["#f8f9fb", "#12151c"],
  surface: ["#ffffff", "#1b202a"],
  text: ["#1a2030", "#eef1f7"],
  muted: ["#4d566a", "#b0b8c9"],
  border: ["#d5d9e2", "#343c4c"],
  edge: ["#7a8396", "#7a859b"],
  accent: ["#2553e0", "#86adff"],
  match: ["#f2a900", "#ffc83d"],
  heat: ["#f25a12", "#e6500c"],
} as const;

export type ColorName = keyof typeof colors;
/** Plain CSS colours in the place of some of the palette's. */
export type CustomColors = Partial<Record<ColorName, string>>;
export const colorNames = Object.keys(colors) as ColorName[];

export function colorOf(name: ColorName, theme: Theme): string {
  return colors[name][theme === "dark" ? 1 : 0];
}

/** How strongly the heat colour covers a title's background at each step. */
export const heatTints = [0.07, 0.19, 0.32, 0.46, 0.61, 0.76];
