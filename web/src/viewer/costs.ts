import type { CostColumn, Scalar } from "../core/types.ts";
import { byteSize, compact } from "./format.ts";

interface Cost {
  title: string;
  /** For the head of a narrow column. */
  brief: string;
  format(amount: Scalar): string;
}

export const COSTS: Record<CostColumn, Cost> = {
  parameters: { title: "Parameters", brief: "Params", format: compact },
  weightBytes: { title: "Weight bytes", brief: "Weights", format: byteSize },
  macs: { title: "Multiply-accumulates", brief: "MACs", format: compact },
  outputBytes: { title: "Output bytes", brief: "Output", format: byteSize },
};

export const costColumns = Object.keys(COSTS) as CostColumn[];
