export const help = `netloupe reads RKNN, OM, TNN, MNN, Circle, TFLite and ONNX models.

Usage:
  netloupe inspect FILE [--json]           Inputs, outputs, operators and warnings
  netloupe render FILE -o OUT.svg          Draw the graph
  netloupe view FILE [--port N]            Serve the viewer with this model, on this machine only
  netloupe layers FILE [--csv]             Shape, parameters, bytes and MACs of every node
  netloupe check FILE [--json]             Look for NaN, infinite, all-zero or saturated weights
  netloupe tensor FILE NAME -o OUT.npy     Save a constant for NumPy [--dequantize]
  netloupe assets DIR                      Copy the widget's files into a site

Reading a model:
  --input NAME=1,3,224,224   Set the size of an input, and infer the rest (repeatable)
  --metadata TABLE.json      Overlay an operator table of your own (repeatable)
  --no-stored-shapes         Infer shapes even where the file has them
  --graph NAME|INDEX         For render, layers and tensor: a graph other than the first

render:
  --theme light|dark                --direction vertical|horizontal
  --attributes    --names           --no-weights    --no-shapes
  --groups auto|none|all            --heat parameters|weight-bytes|macs|output-bytes

layers:
  --sort name|type|device|shape|parameters|weight-bytes|macs|output-bytes
  --filter WORDS             As in the viewer's search: "op:conv dtype:int8"
  -o FILE                    Write to a file. "-o -" is standard output, for every command

Exit status: 0 success, 1 the model was refused, 2 a wrong call, 3 check has findings.
`;
