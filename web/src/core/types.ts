// What the core says about a model. Graphs, nodes and values are named by their indexes, which are
// those of `netloupe inspect --json`. Text is as the model has it: show it only as text.

/** An integer that a number can't hold, a NaN or an infinity arrives as a string. */
export type Scalar = number | string;
/** A size, a symbol such as "batch", or null if unknown. */
export type Dim = number | string | null;

export interface Property {
  name: string;
  /** For people; very long lists end in "…". */
  text: string;
  /** "default": has the operator's default value. "detail": the compiler's own business. */
  role: "ordinary" | "default" | "detail";
}

export interface Quantization {
  /** real = scale × (stored − zero point). Several scales mean one per slice along `axis`. */
  scale: Scalar[];
  zeroPoint: Scalar[];
  axis: number | null;
  /** A remark on the scheme, or "". */
  scheme: string;
}

export interface ValueSummary {
  id: number;
  name: string;
  /** "" if unknown. */
  dtype: string;
  /** null if even the rank is unknown. */
  shape: Dim[] | null;
  /** "1×3×224×224", "scalar", or "". */
  shapeText: string;
  layout: string;
  inferred: boolean;
  constant: boolean;
  quantization: Quantization | null;
  /** Description, mean, std, stored shape and the like. */
  properties: Property[];
}

export interface NodeSummary {
  id: number;
  name: string;
  type: string;
  /** The label if there is one, else the type. */
  title: string;
  category: string;
}

export interface GraphSummary {
  id: number;
  name: string;
  kind: "main" | "subgraph" | "function";
  nodes: number;
  /** The first node that links to this graph. */
  caller: { graph: number; node: number } | null;
}

export interface PortInfo {
  name: string;
  /** Empty for an omitted optional operand. */
  values: ValueSummary[];
}

export interface ModelInfo {
  /** The name of the file that holds the graph. */
  name: string;
  bytes: number;
  /** rknn, om, tnn, circle, mnn, tflite or onnx. */
  format: string;
  /** The format and its variant, for people. */
  title: string;
  properties: Property[];
  metadata: Property[];
  warnings: string[];
  /** Companion files that the model needs and didn't get. */
  missingFiles: string[];
  graphs: GraphSummary[];
  signatures: { name: string; graph: number; inputs: PortInfo[]; outputs: PortInfo[] }[];
}

export interface GraphInfo {
  id: number;
  name: string;
  inputs: ValueSummary[];
  outputs: ValueSummary[];
  properties: Property[];
  /** The file stores the order of the layers, but no edges. */
  orderOnly: boolean;
}

export interface NodeInfo extends NodeSummary {
  domain: string;
  description: string;
  /** An http(s) address of the vendor's documentation, or "". */
  documentation: string;
  device: string;
  activations: string[];
  sourceLayers: string[];
  /** Those that the file stores, then the defaults that it leaves out. */
  attributes: Property[];
  inputs: PortInfo[];
  outputs: PortInfo[];
  controlInputs: NodeSummary[];
  subgraphs: { role: string; graph: number; name: string }[];
}

export interface TensorInfo {
  dtype: string;
  dims: number[];
  count: number;
  storedBytes: number;
  /** "" if plain. */
  encoding: string;
  /** Why there are no elements to show, or "". */
  unavailable: string;
  canDequantize: boolean;
}

export interface ValueInfo extends ValueSummary {
  isInput: boolean;
  isOutput: boolean;
  /** It belongs to an enclosing graph. */
  captured: boolean;
  producer: NodeSummary | null;
  consumers: NodeSummary[];
  /** null for what is not a constant, and for a constant whose file holds no data for it. */
  tensor: TensorInfo | null;
}

/** A window of a tensor: `rows` runs of `columns` consecutive elements, `stride` apart. */
export interface TensorWindow {
  first: number;
  rows: number;
  columns: number;
  stride: number;
  dequantize: boolean;
}

export interface Statistics {
  count: number;
  zeros: number;
  nans: number;
  infinities: number;
  /** Of the finite elements; null if there are none. */
  minimum: Scalar | null;
  maximum: Scalar | null;
  mean: Scalar | null;
  deviation: Scalar | null;
  /** Equal bins from minimum to maximum. */
  histogram: number[];
}

export interface Match {
  graph: number;
  kind: "node" | "value";
  id: number;
  /** The name, or the operator if the node has none. */
  title: string;
  /** The operator, or the value's type and shape. */
  detail: string;
}

export interface SearchResult {
  total: number;
  /** The page that was asked for. */
  matches: Match[];
}

/** Nodes and values of one graph. */
export interface Marks {
  nodes: number[];
  values: number[];
}

export type CostColumn = "parameters" | "weightBytes" | "macs" | "outputBytes";
export type LayerColumn = "order" | "name" | "type" | "device" | "shape" | CostColumn;

export interface LayerQuery {
  /** All graphs if left out. */
  graph?: number;
  /** As in a search. */
  filter?: string;
  sort?: LayerColumn;
  descending?: boolean;
  offset?: number;
  limit?: number;
}

/** A cost is null where it is unknown. */
export interface Layer extends Record<CostColumn, Scalar | null> {
  graph: number;
  node: number;
  name: string;
  type: string;
  device: string;
  shape: string;
  inferred: boolean;
}

/** Each sum says how many nodes it lacks. */
export interface CostTotals extends Record<CostColumn, { sum: Scalar; unknown: number }> {
  /** The operator type or device; "" for the grand total. */
  name: string;
  nodes: number;
}

export interface LayerTable {
  rows: Layer[];
  /** These cover all rows that pass the filter, not only the page. */
  totals: CostTotals;
  byType: CostTotals[];
  /** Empty if the file names no devices. */
  byDevice: CostTotals[];
}

export interface Finding {
  graph: number;
  value: number;
  /** The first node that uses the tensor. */
  node: number | null;
  name: string;
  problem: "nan" | "infinity" | "zeros" | "saturated" | "scale" | "unreadable";
  message: string;
}

export interface WeightReport {
  /** How many tensors were scanned, and their size in the file. */
  tensors: number;
  bytes: number;
  /** Constants whose data is absent or in an unknown encoding. */
  skipped: number;
  findings: Finding[];
}

/** Work that is done in turns, so that other calls get through between them. */
export type JobRequest =
  | { kind: "statistics"; graph: number; value: number; dequantize: boolean }
  | { kind: "npy"; graph: number; value: number; dequantize: boolean }
  | { kind: "check" }
  | { kind: "json" }
  | { kind: "csv"; query: LayerQuery };

export interface JobStep {
  done: boolean;
  /** From 0 to 1. */
  progress: number;
  /** The next piece of the result: a file's bytes, or the JSON of Statistics or a WeightReport. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** Sizes for the inputs of the first graph, by name. */
export type InputSizes = Record<string, number[]>;

/** An operator table of the user's own. */
export interface OperatorTable {
  name: string;
  json: string;
}
