// The types that "netloupe/core" exports. C++ declares them, and says what their fields mean:
// see src/report/ and src/document/requests.h. Text is as the model has it: show it only as text.
import type { Document, OpenOptions, LayerQuery as Query } from "#wasm/seam.js";

export type {
  ColumnInfo,
  CostTotals,
  CutReport,
  Dim,
  Finding,
  GraphInfo,
  GraphSummary,
  JobStep,
  Layer,
  LayerTable,
  Marks,
  Match,
  MemoryReport,
  MemoryStep,
  ModelInfo,
  NodeInfo,
  NodeSummary,
  OperatorTable,
  PortInfo,
  ProfileInfo,
  Property,
  Quantization,
  Scalar,
  SearchResult,
  SizedValue,
  Statistics,
  TargetReport,
  TensorInfo,
  TensorWindow,
  ValueInfo,
  ValueSummary,
  WeightReport,
} from "#wasm/seam.js";

export type CostColumn = "parameters" | "weightBytes" | "macs" | "outputBytes";
export type LayerColumn = "order" | "name" | "type" | "device" | "shape" | CostColumn;

export interface LayerQuery extends Query {
  /** Or the key of any other column. */
  sort?: LayerColumn | (string & {});
}

/** Work that is done in turns, so that other calls get through between them. */
export type JobRequest = Parameters<Document["startJob"]>[0];

/** Sizes for the inputs of the first graph, by name. */
export type InputSizes = NonNullable<OpenOptions["inputs"]>;
