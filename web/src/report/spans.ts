// Sets of bytes in a file.

/** From `start` up to, but not including, `end`. */
export type Span = [start: number, end: number];

/** In order, and with those that touch or overlap made one. The other functions expect that. */
export function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.toSorted((one, other) => one[0] - other[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) result.push([start, end]);
  }
  return result;
}

/** The index of the first span that ends after the offset. */
export function indexAfter(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span)[1] <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function holds(spans: Span[], [start, end]: Span): boolean {
  const span = spans[indexAfter(spans, start)];
  return span !== undefined && span[0] <= start && end <= span[1];
}

export function without(spans: Span[], holes: Span[]): Span[] {
  const result: Span[] = [];
  for (let [start, end] of spans) {
    for (let index = indexAfter(holes, start); start < end; index++) {
      const [holeStart, holeEnd] = holes[index] ?? [end, end];
      if (holeStart > start) result.push([start, Math.min(holeStart, end)]);
      start = holeEnd;
    }
  }
  return result;
}

export function lengthOf(spans: Span[]): number {
  return spans.reduce((length, [start, end]) => length + end - start, 0);
}
