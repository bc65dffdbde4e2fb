// What `netloupe tensor` writes, as NumPy reads it.
import { expect, sample, test } from "./fixtures.ts";
import { condaProgram, netloupe, run } from "./tools.ts";

const describeArrays = `
import sys, numpy
for file in sys.argv[1:]:
    array = numpy.load(file)
    print(array.dtype, array.tolist())`;

interface Case {
  model: string;
  flags: string[];
  /** By tensor name: NumPy's type, and the values as Python prints them. */
  tensors: Record<string, string>;
}

const cases: Record<string, Case> = {
  "NumPy's own types keep their values": {
    model: "onnx/tensors.onnx",
    flags: [],
    tensors: {
      float16: "float16 [1.0, -2.0]",
      float32: "float32 [1.5, -2.0]",
      float64: "float64 [0.1]",
      int8: "int8 [-128, 127]",
      uint8: "uint8 [0, 255]",
      int16: "int16 [-300]",
      int32: "int32 [-2147483648]",
      int64: "int64 -9223372036854775808",
      uint64: "uint64 [18446744073709551615]",
      bool: "bool [True, False]",
      complex64: "complex64 [(3+4j)]",
      string: "|S5 [b'left', b'right']",
      empty: "float32 []",
    },
  },
  "other types are widened, and sparse tensors filled": {
    model: "onnx/tensors.onnx",
    flags: [],
    tensors: {
      bfloat16: "float32 [1.0]",
      e4m3fn: "float32 [448.0]",
      e2m1: "float32 [0.5, -6.0]",
      int4: "int8 [1, -1, -8]",
      uint2: "uint8 [0, 1, 2, 3]",
      coordinates: "float32 [[0.0, 7.0, 0.0], [0.0, 0.0, 9.0]]",
    },
  },
  "quantised tensors come as stored": {
    model: "tflite/quantization.tflite",
    flags: [],
    tensors: {
      "bias with its filter's axis": "int8 [1, 1, 1, 2]",
      "shifted blocks": "int8 [[1, 2, 3, 4], [-1, -2, -3, -4]]",
    },
  },
  "--dequantize applies scales and zero points, by channel and by block": {
    model: "tflite/quantization.tflite",
    flags: ["--dequantize"],
    tensors: {
      "bias with its filter's axis": "float32 [1.0, 2.0, 3.0, 8.0]",
      "shifted blocks": "float32 [[0.0, 1.0, 4.0, 6.0], [-1.0, -1.5, -20.0, -24.0]]",
    },
  },
};

for (const [title, { model, flags, tensors }] of Object.entries(cases)) {
  test(title, async ({ scratch }) => {
    const files: string[] = [];
    for (const name of Object.keys(tensors)) {
      files.push(`${name}.npy`);
      await netloupe(scratch, "tensor", sample(model), name, "-o", `${name}.npy`, ...flags);
    }
    const printed = await run(scratch, condaProgram("python"), ["-c", describeArrays, ...files]);
    expect(printed.trim().split("\n")).toEqual(Object.values(tensors));
  });
}
