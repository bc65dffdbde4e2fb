// What the tests need of a browser that Playwright can't drive.

export interface Point {
  x: number;
  y: number;
}

export type Key =
  "Shift" | "Control" | "Enter" | "Escape" | "Backspace" | "Home" | "ArrowDown" | "/" | "c" | "v";

export interface Driver {
  visit(url: string): Promise<void>;
  /** The value of a JavaScript expression, which may be a promise. */
  evaluate(expression: string): Promise<unknown>;
  chooseFiles(paths: string[]): Promise<void>;
  /** Presses the mouse's button at the first point, and releases it at the last. */
  drag(...points: Point[]): Promise<void>;
  /** Holds the keys down together. */
  press(...keys: Key[]): Promise<void>;
  type(text: string): Promise<void>;
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
}
