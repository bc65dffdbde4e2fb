import { messageOf } from "../core/errors.ts";
import { isAbort } from "../tasks/abort.ts";
import type { JobOptions } from "../worker/client.ts";

export interface Notice {
  text: string;
  /** Set while work is under way. */
  progress?: number;
  /** Dismissing the notice of some work cancels it. */
  abort?: AbortController;
}

const BRIEF_MILLISECONDS = 2000;

/** The messages that float over the graph: at most one remark, and the work under way. */
export class Notices {
  readonly shown = new Set<Notice>();
  #remark: Notice = { text: "" };

  constructor(readonly redraw: () => void) {}

  /** It stays until it is dismissed or replaced. */
  say(text: string): void {
    this.shown.delete(this.#remark);
    this.#remark = { text };
    if (text) this.shown.add(this.#remark);
    this.redraw();
  }

  flash(text: string): void {
    this.say(text);
    const remark = this.#remark;
    setTimeout(() => this.dismiss(remark), BRIEF_MILLISECONDS);
  }

  dismiss(notice: Notice): void {
    notice.abort?.abort();
    this.shown.delete(notice);
    this.redraw();
  }

  clear(): void {
    for (const notice of this.shown) this.dismiss(notice);
  }

  /** Runs what the user asked for, and tells them if it fails. */
  attempt(work: () => Promise<unknown>): void {
    work().catch((error) => this.report(error));
  }

  report(error: unknown): void {
    if (!isAbort(error)) this.say(messageOf(error));
  }

  /** As attempt(), with a notice that shows progress and can cancel. */
  track(text: string, work: (options: Required<JobOptions>) => Promise<void>): void {
    const abort = new AbortController();
    const notice: Notice = { text, abort };
    const onProgress = (fraction: number) => {
      notice.progress = fraction;
      this.redraw();
    };
    this.shown.add(notice);
    this.redraw();
    this.attempt(() =>
      work({ signal: abort.signal, onProgress }).finally(() => this.dismiss(notice)),
    );
  }
}
