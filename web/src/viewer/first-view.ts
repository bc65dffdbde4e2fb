// Where a model opens: its place, its input sizes and its panel.
import { messageOf } from "../core/errors.ts";
import type { Settings } from "./attributes.ts";
import { parseInputSizes } from "./input-sizes.ts";
import type { ReadModel } from "./loader.ts";
import { findPlace } from "./places.ts";
import { INITIAL_MODEL_STATE, type ModelState, type PanelName, type State } from "./state.ts";

/** `isRoomy` says that the viewer is the whole of a wide page. */
function firstPanel(
  { info, compared, profile, choices, sources }: ReadModel,
  isRoomy: boolean,
): PanelName | null {
  // The Model panel asks which of several models is meant.
  if (choices.entries.length > 1 && !choices.wasChosen) return "model";
  if (compared) return "compare";
  if (profile && isRoomy) return "profile";
  if (sources.target?.length && isRoomy) return "target";
  // Where there are no nodes, the Model panel says why.
  return isRoomy || !(info.graphs[0]?.nodes || info.tensors) ? "model" : null;
}

function firstHeat({ info, compared, profile, sources }: ReadModel): string | null {
  if (compared) return "verdict";
  return profile?.columns[0] ?? (sources.target?.length && info.graphs[0]?.nodes ? "target" : null);
}

/** When the model opens again with other files, the user's panel stays unless they have one. */
export function laterPanel(model: ReadModel, before: State): Partial<ModelState> {
  for (const role of ["compare", "profile", "target"] as const) {
    const files = model.sources[role];
    const isNew = files?.length && files !== before.model?.sources[role];
    if (isNew) return { panel: role, isSelectionOnTop: false };
    if (!files?.length && before.panel === role) return { panel: null };
  }
  return { panel: before.panel === "part" ? null : before.panel };
}

export async function firstState(model: ReadModel, settings: Settings, isRoomy: boolean) {
  const { session } = model.core;
  let { inputs } = settings;
  let refusal = "";
  try {
    if (inputs) await session.setInputs(Object.fromEntries(parseInputSizes(inputs)));
  } catch (error) {
    [inputs, refusal] = ["", messageOf(error)];
  }
  // This also makes the columns that colour the two pictures.
  if (model.compared) await session.document.comparison();
  const place = { graph: settings.graph, node: settings.node, value: settings.value };
  const { graph, selection, problem } = await findPlace({ model: model.info, session }, place);
  const state: ModelState = {
    ...INITIAL_MODEL_STATE,
    graph,
    selection,
    place,
    selected: selection,
    inputs,
    heat: firstHeat(model),
    panel: firstPanel(model, isRoomy),
    isSelectionOnTop: selection !== null && !model.compared,
  };
  return { state, problem: refusal || problem };
}
