// Small ONNX models whose every name and number the tests know. Field numbers are onnx.proto's.
type Bytes = Buffer;

function varint(value: number): Bytes {
  const bytes: number[] = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  return Buffer.from([...bytes, value]);
}

const join = (...parts: (Bytes | Bytes[])[]) => Buffer.concat(parts.flat());
const integer = (field: number, value: number) => join(varint(field * 8), varint(value));

function nested(field: number, ...parts: (Bytes | Bytes[])[]): Bytes {
  const body = join(...parts);
  return join(varint(field * 8 + 2), varint(body.length), body);
}

const text = (field: number, value: string) => nested(field, Buffer.from(value));
const texts = (field: number, values: string[]) => values.map((value) => text(field, value));

const FLOAT = 1;
const BOOL = 9;

function terminal(name: string, shape?: (number | string)[], type = FLOAT): Bytes {
  const dims = shape?.map((size) =>
    nested(1, typeof size === "number" ? integer(1, size) : text(2, size)),
  );
  return join(text(1, name), nested(2, nested(1, integer(1, type), dims ? nested(2, dims) : [])));
}

function tensor(name: string, dims: number[], data: Bytes | Bytes[]): Bytes {
  return join(
    dims.map((size) => integer(1, size)),
    integer(2, FLOAT),
    text(8, name),
    data,
  );
}

function floats(name: string, dims: number[], element: (index: number) => number): Bytes {
  const length = dims.reduce((count, size) => count * size, 1);
  const data = Float32Array.from({ length }, (_, index) => element(index));
  return tensor(name, dims, nested(9, Buffer.from(data.buffer)));
}

const integersAttribute = (name: string, values: number[]) =>
  join(
    text(1, name),
    values.map((value) => integer(8, value)),
    integer(20, 7),
  );
const textAttribute = (name: string, value: string) =>
  join(text(1, name), text(4, value), integer(20, 3));
const graphAttribute = (name: string, body: Bytes) =>
  join(text(1, name), nested(6, body), integer(20, 5));

function node(
  type: string,
  name: string,
  inputs: string[],
  output: string,
  ...attributes: Bytes[]
) {
  const fields = attributes.map((attribute) => nested(5, attribute));
  return join(texts(1, inputs), text(2, output), text(3, name), text(4, type), fields);
}

type Parts = Partial<Record<"nodes" | "weights" | "inputs" | "outputs", Bytes[]>>;

function graph(name: string, { nodes = [], weights = [], inputs = [], outputs = [] }: Parts) {
  const each = (field: number, list: Bytes[]) => list.map((item) => nested(field, item));
  return join(each(1, nodes), text(2, name), each(5, weights), each(11, inputs), each(12, outputs));
}

/** In the form that Playwright's file chooser takes. */
export const file = (name: string, buffer: Bytes) => ({
  name,
  mimeType: "application/octet-stream",
  buffer,
});

function model(name: string, parts: Parts) {
  const opset = nested(8, integer(2, 17));
  return file(
    name,
    join(integer(1, 8), text(2, "netloupe-tests"), nested(7, graph("main", parts)), opset),
  );
}

/** image → stem → act → (left, right) → merge → scores. The weight's elements are 0, 1, … 107. */
export function diamond({ size = 8 as number | string, weight = (index: number) => index } = {}) {
  return model("diamond.onnx", {
    inputs: [terminal("image", [1, 3, size, size])],
    outputs: [terminal("scores")],
    weights: [floats("stem.weight", [4, 3, 3, 3], weight)],
    nodes: [
      node(
        "Conv",
        "stem",
        ["image", "stem.weight"],
        "features",
        integersAttribute("pads", [1, 1, 1, 1]),
      ),
      node("Relu", "act", ["features"], "activated"),
      node("Sigmoid", "left", ["activated"], "gate"),
      node("Tanh", "right", ["activated"], "signal"),
      node("Mul", "merge", ["gate", "signal"], "scores"),
    ],
  });
}

/** Blocks of ten nodes, named /block0/relu0 and so on. The input also feeds the last node. */
export function chain(length: number) {
  const name = (index: number) => `/block${Math.floor(index / 10)}/relu${index % 10}`;
  const nodes = Array.from({ length }, (_, index) =>
    node("Relu", name(index), [`v${index}`], `v${index + 1}`),
  );
  return model("chain.onnx", {
    inputs: [terminal("v0", [1, 8])],
    outputs: [terminal("sum")],
    nodes: [...nodes, node("Add", "tail", [`v${length}`, "v0"], "sum")],
  });
}

export function branching() {
  const branch = (name: string, type: string) =>
    graph(name, {
      nodes: [node(type, `in_${name}`, ["x"], `${name}_y`)],
      outputs: [terminal(`${name}_y`)],
    });
  const branches = [
    graphAttribute("then_branch", branch("yes", "Exp")),
    graphAttribute("else_branch", branch("no", "Neg")),
  ];
  return model("branching.onnx", {
    inputs: [terminal("flag", [], BOOL), terminal("x", [4])],
    outputs: [terminal("y")],
    nodes: [node("If", "choose", ["flag"], "y", ...branches)],
  });
}

function adding(name: string, weight: Bytes) {
  const nodes = [node("Add", "add", ["x", "bias"], "y")];
  return model(name, {
    inputs: [terminal("x", [1])],
    outputs: [terminal("y")],
    weights: [weight],
    nodes,
  });
}

/** Its constant "bias" holds 0, 1, 2 and so on. */
export const counting = (dims: number[]) =>
  adding(
    "counting.onnx",
    floats("bias", dims, (index) => index),
  );

/** A model, and the file that holds its constant "bias": 1.5 and 2.5. */
export function split() {
  const location = nested(13, text(1, "location"), text(2, "split.data"));
  return {
    graph: adding("split.onnx", tensor("bias", [2], [location, integer(14, 1)])),
    data: file("split.data", Buffer.from(Float32Array.of(1.5, 2.5).buffer)),
  };
}

/** One node of an operator that no table has, with the text as every name and as an attribute. */
export function custom(name: string) {
  return model("custom.onnx", {
    inputs: [terminal("x", [2])],
    outputs: [terminal("y")],
    weights: [floats(name, [2], () => 1)],
    nodes: [node("Warp", name, ["x", name], "y", textAttribute("note", name))],
  });
}
