// The benchmark's Markdown. A row is { name, boxes, edges, results }, where `results` maps each
// layout's name to { milliseconds, length, crossings }.

const OURS = "netloupe";
const LEAST_SPEEDUP = 30;
const MOST_CROSSINGS_OVER_BEST = 1.5;

const whole = (number) => Math.round(number).toLocaleString("en");
const time = (milliseconds) => (milliseconds < 100 ? milliseconds.toFixed(1) : whole(milliseconds));

function table(header, rows) {
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function verdicts(rows) {
  const peers = Object.keys(rows[0].results).filter((name) => name !== OURS);
  const speedups = rows.map(({ results }) => {
    const fastest = Math.min(...peers.map((peer) => results[peer].milliseconds));
    return fastest / results[OURS].milliseconds;
  });
  const speedup = speedups.reduce((product, each) => product * each) ** (1 / rows.length);
  const length = Math.max(
    ...rows.map(({ results }) => results[OURS].length / results.dagre.length),
  );
  const crossings = (name) => rows.reduce((sum, { results }) => sum + results[name].crossings, 0);
  const [ours, dagre, best] = [
    crossings(OURS),
    crossings("dagre"),
    Math.min(...peers.map(crossings)),
  ];
  return [
    [
      `${LEAST_SPEEDUP} times faster than the fastest peer (geometric mean)`,
      `${whole(speedup)} times`,
      speedup >= LEAST_SPEEDUP,
    ],
    [
      "No more edge length than dagre on any graph",
      `at most ${length.toFixed(2)} times`,
      length <= 1,
    ],
    ["Fewer crossings than dagre, summed", `${ours} against ${dagre}`, ours < dagre],
    [
      `At most ${MOST_CROSSINGS_OVER_BEST} times the best peer's crossings, summed`,
      `${ours} against ${best}`,
      ours <= MOST_CROSSINGS_OVER_BEST * best,
    ],
  ].map(([target, measured, met]) => [target, measured, met ? "met" : "**missed**"]);
}

export function comparison(rows) {
  const figures = rows.flatMap(({ name, boxes, edges, results }) =>
    Object.entries(results).map(([layout, { milliseconds, length, crossings }]) => [
      layout === OURS ? `${name} (${whole(boxes)} boxes, ${whole(edges)} edges)` : "",
      layout,
      time(milliseconds),
      whole(length),
      whole(crossings),
    ]),
  );
  return [
    table(["Graph", "Layout", "Time (ms)", "Edge length (px)", "Crossings"], figures),
    table(["Target", "Measured", "Verdict"], verdicts(rows)),
  ].join("\n\n");
}

/** Here a row is { name, boxes, edges, milliseconds, bytes }. */
export function scaling(rows) {
  return table(
    ["Graph", "Boxes", "Edges", "Time (ms)", "Module memory (MiB)"],
    rows.map(({ name, boxes, edges, milliseconds, bytes }) => [
      name,
      whole(boxes),
      whole(edges),
      time(milliseconds),
      (bytes / 2 ** 20).toFixed(1),
    ]),
  );
}
