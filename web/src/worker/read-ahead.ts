// Guesses where a reader will look next. In many formats a small header lies before each tensor, so
// opening a model jumps from one to the next, and each jump costs a round trip. But layers repeat,
// and so do the jumps' lengths.

export interface Span {
  start: number;
  end: number;
}

/** Reads that lie close together. `anchor` is the place of the first. */
interface Visit extends Span {
  anchor: number;
}

const NEARBY = 128 * 2 ** 10;
/** Names differ in length, and the core's reads are aligned, so like jumps differ a little. */
const TOLERANCE = 4 * 2 ** 10;
const DRIFT_PER_JUMP = 512;
const LONGEST_PERIOD = 64;
/** Looking back further would make a long trail slow, and the guess no better. */
const MOST_REPEATS = 2 * LONGEST_PERIOD;

export class Trail {
  readonly #visits: Visit[] = [];

  get length(): number {
    return this.#visits.length;
  }

  add(start: number, end: number): void {
    const last = this.#visits.at(-1);
    if (last && start <= last.end + NEARBY && end >= last.start - NEARBY) {
      last.start = Math.min(last.start, start);
      last.end = Math.max(last.end, end);
    } else {
      this.#visits.push({ anchor: start, start, end });
    }
  }

  /** The present visit and up to `count` more, if the latest jumps repeat earlier ones. */
  predict(count: number): Span[] {
    const { period, repeats } = this.#longestRepeat();
    if (repeats === 0) return [];
    // Measuring over all the periods that repeat makes the error of each smaller.
    const periods = 1 + Math.floor(repeats / period);
    const advance = (this.#anchor(0) - this.#anchor(periods * period)) / periods;
    const pattern = this.#visits.slice(-1 - period, -1);
    return Array.from({ length: count + 1 }, (_, jumps) => {
      const { start, end } = pattern[jumps % period] as Visit;
      const shift = Math.round(advance * (1 + Math.floor(jumps / period)));
      const margin = TOLERANCE + DRIFT_PER_JUMP * jumps;
      return { start: start + shift - margin, end: end + shift + margin };
    });
  }

  /** Counts back from the latest visit, which is 0. */
  #anchor(back: number): number {
    return this.#visits.at(-1 - back)?.anchor ?? Number.NaN;
  }

  /** The period with which the most of the latest jumps repeat, and how many do. */
  #longestRepeat() {
    const jump = (back: number) => this.#anchor(back) - this.#anchor(back + 1);
    let best = { period: 1, repeats: 0 };
    for (let period = 1; period <= LONGEST_PERIOD; period++) {
      let repeats = 0;
      const isRepeated = () => Math.abs(jump(repeats) - jump(repeats + period)) <= TOLERANCE;
      while (repeats < MOST_REPEATS && isRepeated()) repeats++;
      // After one stray read, any period that reaches past it repeats a little longer than the true one.
      const toBeat = best.repeats > 0 ? best.repeats + best.period : 0;
      if (repeats > toBeat) best = { period, repeats };
    }
    return best;
  }
}
