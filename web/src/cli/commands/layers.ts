import { choice, command } from "../command.ts";
import { chosenGraph, graphOption, openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, write } from "../output.ts";

const costs = ["parameters", "weightBytes", "macs", "outputBytes"] as const;

export const layers = command({
  name: "layers",
  operands: ["FILE"],
  usage: "[--csv]",
  summary: "Shape, parameters, bytes and MACs of every node",
  options: {
    ...readingOptions,
    ...graphOption,
    ...outputOption,
    csv: { type: "boolean" },
    sort: { type: "string" },
    filter: { type: "string" },
  },
  help: [
    "--sort name|type|device|shape|parameters|weight-bytes|macs|output-bytes",
    '--filter WORDS             As in the viewer\'s search: "op:conv dtype:int8"',
  ],

  async run([file], flags) {
    const sort = choice("sort", flags.sort, ["name", "type", "device", "shape", ...costs] as const);
    const { session, inputs } = await openModel(file, flags);
    const query = {
      graph: chosenGraph(session, flags.graph),
      filter: flags.filter,
      sort,
      descending: sort === "shape" || costs.some((cost) => cost === sort),
    };
    const pieces = flags.csv ? session.run({ kind: "csv", query }) : [session.layersText(query)];
    await write(flags.output, pieces, inputs);
    printWarnings(session);
  },
});
