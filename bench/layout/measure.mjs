// Measures drawn lines. A line is { trunk, points }, with points as [x, y].

const STEPS_PER_CURVE = 12;
const BAND_HEIGHT = 64;

/** The polyline that follows a chain of cubic Bezier curves. */
export function flatten(chain) {
  const points = [chain[0]];
  for (let start = 0; start + 3 < chain.length; start += 3) {
    const curve = chain.slice(start, start + 4);
    const steps = curve.every(([x]) => x === curve[0][0]) ? 1 : STEPS_PER_CURVE;
    for (let step = 1; step < steps; step++) {
      const t = step / steps;
      const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
      const along = (axis) => curve.reduce((sum, point, i) => sum + weights[i] * point[axis], 0);
      points.push([along(0), along(1)]);
    }
    points.push(curve[3]);
  }
  return points;
}

function segmentsOf(lines) {
  return lines.flatMap(({ trunk, points }) =>
    points.slice(1).map((to, index) => ({ trunk, from: points[index], to })),
  );
}

export function totalLength(lines) {
  return segmentsOf(lines).reduce(
    (sum, { from, to }) => sum + Math.hypot(to[0] - from[0], to[1] - from[1]),
    0,
  );
}

function intersection(one, other) {
  const [dx, dy] = [one.to[0] - one.from[0], one.to[1] - one.from[1]];
  const [ex, ey] = [other.to[0] - other.from[0], other.to[1] - other.from[1]];
  const [fx, fy] = [other.from[0] - one.from[0], other.from[1] - one.from[1]];
  const determinant = dx * ey - dy * ex;
  if (determinant === 0) return null;
  const alongOne = (fx * ey - fy * ex) / determinant;
  const alongOther = (fx * dy - fy * dx) / determinant;
  // The slack catches a crossing exactly at a joint, which rounding could put outside both halves.
  const isWithin = (t) => t >= -1e-9 && t <= 1 + 1e-9;
  if (!isWithin(alongOne) || !isWithin(alongOther)) return null;
  return [one.from[0] + alongOne * dx, one.from[1] + alongOne * dy];
}

/**
 * The places where lines of two different values meet. Lines of one value never count against each
 * other, and where they run together a crossing counts once, whichever layout drew them.
 */
export function countCrossings(lines) {
  const bands = new Map();
  for (const segment of segmentsOf(lines)) {
    const first = Math.floor(Math.min(segment.from[1], segment.to[1]) / BAND_HEIGHT);
    const last = Math.floor(Math.max(segment.from[1], segment.to[1]) / BAND_HEIGHT);
    for (let band = first; band <= last; band++) {
      if (!bands.has(band)) bands.set(band, []);
      bands.get(band).push(segment);
    }
  }
  const crossings = new Set();
  for (const segments of bands.values()) {
    for (const one of segments) {
      for (const other of segments) {
        const point = one.trunk < other.trunk && intersection(one, other);
        if (!point) continue;
        const pixel = point.map((value) => Math.round(value + 0.01));
        crossings.add(`${one.trunk} ${other.trunk} ${pixel}`);
      }
    }
  }
  return crossings.size;
}
