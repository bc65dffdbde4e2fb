import { command, UsageError } from "../command.ts";
import { layersJson } from "../layers-json.ts";
import { chosenGraph, graphOption, openModel, printWarnings, readingOptions } from "../model.ts";
import { outputOption, write } from "../output.ts";
import { addProfile, chosenColumn, profileHelp, profileOption, profileText } from "../profile.ts";
import { addTarget, targetHelp, targetOption, targetText } from "../target.ts";

const words = ["name", "type", "device"];

export const layers = command({
  name: "layers",
  operands: ["FILE"],
  usage: "[--csv|--json]",
  summary: "Shape, parameters, bytes and MACs of every node",
  options: {
    ...readingOptions,
    ...graphOption,
    ...outputOption,
    ...profileOption,
    ...targetOption,
    json: { type: "boolean" },
    csv: { type: "boolean" },
    sort: { type: "string" },
    filter: { type: "string" },
  },
  help: [
    "--sort name|type|device|shape|parameters|weight-bytes|macs|output-bytes|time",
    profileHelp,
    targetHelp,
    '--filter WORDS             As in the viewer\'s search: "op:conv dtype:int8"',
  ],

  async run([file], flags) {
    if (flags.csv && flags.json) throw new UsageError("layers writes either --csv or --json.");
    const model = await openModel(file, flags);
    const { session, inputs } = model;
    const profile = addProfile(model, flags.profile);
    const target = addTarget(model, flags.target);
    const notes = (profile ? profileText(profile) : "") + (target ? targetText(target) : "");
    const sort = chosenColumn(session, "sort", flags.sort, [...words, "shape"]);
    const query = {
      graph: chosenGraph(session, flags.graph),
      filter: flags.filter,
      sort,
      // The worst come first.
      descending:
        sort !== undefined && ![...words, ...(profile?.leastIsWorst ?? [])].includes(sort),
    };
    const pieces = flags.json
      ? layersJson(session, query)
      : flags.csv
        ? session.run({ kind: "csv", query })
        : [session.layersText(query), notes];
    await write(flags.output, pieces, inputs);
    if (notes && flags.csv) console.error(notes.trim());
    printWarnings(session);
  },
});
