import { html, nothing } from "lit/html.js";

/** Strokes on a grid of 20 by 20. */
const PATHS = {
  check: "M10 2.5l6 2.2v5c0 3.6-2.4 6.3-6 7.8-3.6-1.5-6-4.2-6-7.8v-5zM7.3 10l2 2 3.5-4",
  close: "M5 5l10 10M15 5L5 15",
  compare: "M10 2.5v15M7 5H3v10h4M13 5h4v10h-4",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  down: "M10 4v12M5.5 11.5L10 16l4.5-4.5",
  export: "M10 3v10M6 9l4 4 4-4M3.5 14v3h13v-3",
  external: "M8 5H4v11h11v-4M11 3.5h5.5V9M16 4l-7 7",
  find: "M3 8.5a5.5 5.5 0 1011 0 5.5 5.5 0 10-11 0M12.5 12.5L17 17",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M7.5 8h5v4h-5z",
  fold: "M10 2.5l7.5 4-7.5 4-7.5-4zM2.5 10l7.5 4 7.5-4M2.5 13.5l7.5 4 7.5-4",
  fullscreen: "M11.5 3.5h5v5M16.5 3.5l-5 5M8.5 16.5h-5v-5M3.5 16.5l5-5",
  graphs: "M5.5 8l4.5 4.5L14.5 8",
  layers: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
  memory: "M3 16.5h14M5 16.5V11M8.3 16.5v-13M11.7 16.5V7.5M15 16.5V13",
  minus: "M4.5 10h11",
  model: "M2.5 10a7.5 7.5 0 1015 0 7.5 7.5 0 10-15 0M10 9.5V14M10 6.4v.2",
  file: "M3.5 5.5h13M3.5 10h13M3.5 14.5h13",
  next: "M8 5l5 5-5 5",
  part: "M3.5 7V3.5H7M13 3.5h3.5V7M16.5 13v3.5H13M7 16.5H3.5V13M7 8h6M7 12h6",
  plus: "M4.5 10h11M10 4.5v11",
  previous: "M12 5l-5 5 5 5",
  profile: "M3.5 11a6.5 6.5 0 1013 0 6.5 6.5 0 10-13 0M10 11V7.5M8 2h4M10 2v2.5",
  selection: "M3.5 6.5h13v7h-13zM10 2v4.5M10 13.5V18",
  target:
    "M5.5 5.5h9v9h-9zM8 2.5v3M12 2.5v3M8 14.5v3M12 14.5v3M2.5 8h3M2.5 12h3M14.5 8h3M14.5 12h3",
  tokenizer: "M4 6.5V4h12v2.5M10 4v12M7.5 16h5",
  up: "M10 16V4M5.5 8.5L10 4l4.5 4.5",
  view: "M3 6h7M14 6h3M10 6a2 2 0 104 0 2 2 0 10-4 0M3 14h3M10 14h7M6 14a2 2 0 104 0 2 2 0 10-4 0",
  warning: "M10 3l8 13.5H2zM10 8.5V12M10 14.2v.1",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName) {
  return html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

export function iconButton(name: IconName, label: string, action: () => void, pressed?: boolean) {
  return html`<button class="tool" title=${label} aria-label=${label}
    aria-pressed=${pressed ?? nothing} @click=${action}>${icon(name)}</button>`;
}
