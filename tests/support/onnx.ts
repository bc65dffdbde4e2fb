// Just enough of an ONNX writer for tests that need a model with particular names or weights.

type Content = number | string | Uint8Array;

function varint(number: number): number[] {
  return number < 128 ? [number] : [(number % 128) + 128, ...varint(Math.floor(number / 128))];
}

/** A protobuf field, once for each value. */
export function field(number: number, ...values: Content[]): Buffer {
  return Buffer.concat(
    values.flatMap((value) => {
      if (typeof value === "number")
        return [Buffer.from([...varint(number * 8), ...varint(value)])];
      const bytes = Buffer.from(value);
      return [Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

const message = (...fields: Uint8Array[]) => Buffer.concat(fields);

export interface Weight {
  name: Content;
  type?: "float32" | "int8";
  dims: number[];
  values?: number[] | Float32Array;
  external?: { location: string; offset?: number };
}

export interface Node {
  type: Content;
  name?: Content;
  inputs: Content[];
  outputs: Content[];
  /** Attributes that hold text. */
  texts?: [Content, Content][];
}

export interface Graph {
  nodes: Node[];
  weights?: Weight[];
  inputs?: Record<string, (number | string)[]>;
  outputs?: Content[];
}

function tensor({ name, type, dims, values, external }: Weight): Buffer {
  const entry = (key: string, value: string) => field(13, message(field(1, key), field(2, value)));
  const data = external
    ? [
        entry("location", external.location),
        entry("offset", `${external.offset ?? 0}`),
        field(14, 1),
      ]
    : [field(9, new Uint8Array(Float32Array.from(values ?? []).buffer))];
  return message(field(1, ...dims), field(2, type === "int8" ? 3 : 1), field(8, name), ...data);
}

function node({ type, name = "", inputs, outputs, texts = [] }: Node): Buffer {
  const attributes = texts.map(([key, text]) =>
    message(field(1, key), field(4, text), field(20, 3)),
  );
  return message(
    field(1, ...inputs),
    field(2, ...outputs),
    field(3, name),
    field(4, type),
    field(5, ...attributes),
  );
}

function floatInput([name, dims]: [string, (number | string)[]]): Buffer {
  const shape = field(1, ...dims.map((dim) => field(typeof dim === "number" ? 1 : 2, dim)));
  return message(field(1, name), field(2, field(1, message(field(1, 1), field(2, shape)))));
}

export function onnxModel({ nodes, weights = [], inputs = {}, outputs = [] }: Graph): Buffer {
  const graph = Buffer.concat([
    ...nodes.map((each) => field(1, node(each))),
    field(2, "main"),
    field(5, ...weights.map(tensor)),
    field(11, ...Object.entries(inputs).map(floatInput)),
    field(12, ...outputs.map((name) => field(1, name))),
  ]);
  return message(field(1, 8), field(7, graph), field(8, field(2, 17)));
}

/** x times one weight, named w. */
export function oneWeightModel(weight: Omit<Weight, "name">): Buffer {
  return onnxModel({
    nodes: [{ type: "MatMul", name: "dense", inputs: ["x", "w"], outputs: ["y"] }],
    weights: [{ name: "w", ...weight }],
    inputs: { x: ["batch", weight.dims[0] ?? 1] },
    outputs: ["y"],
  });
}
