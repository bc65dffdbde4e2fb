const model = fetch(new URLSearchParams(location.search).get("url")).then((response) =>
  response.arrayBuffer(),
);
const worker = new Promise(
  (resolve) => (new Worker("worker.js", { type: "module" }).onmessage = resolve),
);
await Promise.all([model, worker]);

const box = (_, row) =>
  `<rect x="700" y="${row * 22}" width="90" height="18" fill="#cde"/><text x="704" y="${row * 22 + 14}">Conv</text>`;
const viewer = document.querySelector("netloupe-viewer");
viewer.innerHTML = `<svg width="1600" height="900">${Array.from({ length: 40 }, box).join("")}</svg>`;
requestAnimationFrame(() => viewer.dispatchEvent(new Event("load")));
