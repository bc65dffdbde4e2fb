// Follows the attributes that the page has changed.
import type { Place } from "./api.ts";
import { type AttributeName, LINK_ATTRIBUTES } from "./attributes.ts";
import type { Explorer } from "./explorer.ts";
import { inheritedAttributes, openNew, reopen } from "./opening.ts";
import { findPlace } from "./places.ts";
import { describeSources, FILE_ATTRIBUTES, sourcesIn } from "./sources.ts";
import { currentTarget } from "./state.ts";
import type { Viewer } from "./viewer.ts";

type Changes = Set<AttributeName>;

/** Closes the model, and takes back what the user's actions had written to the attributes. */
export function closeModel(viewer: Viewer, changed: Changes = new Set()): void {
  const inherited = inheritedAttributes(viewer, changed);
  viewer.loader.close();
  viewer.reflection.write({ ...inherited, src: "" });
}

/** Returns whether the changes were for another model, and so are dealt with. */
function followFiles(viewer: Viewer, changed: Changes): boolean {
  const { host } = viewer;
  const target = currentTarget(viewer.state);
  const open = describeSources(target?.sources ?? {});
  const differing = FILE_ATTRIBUTES.filter(
    (name) => changed.has(name) && host[name] !== open[name],
  );
  const isRetry = changed.has("src") && target?.lifetime.signal.aborted;
  if (differing.includes("src") || isRetry) {
    if (host.src) openNew(viewer, inheritedAttributes(viewer, changed));
    else closeModel(viewer, changed);
    return true;
  }
  if (target && differing.length > 0) {
    const sources = { ...target.sources };
    for (const name of differing) sources[name] = sourcesIn(name, host[name]);
    reopen(viewer, sources);
  }
  return false;
}

async function goTo(explorer: Explorer, place: Place): Promise<void> {
  const { graph, selection, problem } = await findPlace(explorer, place);
  const isThere =
    graph === explorer.graph &&
    selection?.kind === explorer.selection?.kind &&
    selection?.id === explorer.selection?.id;
  explorer.viewer.notices.say(problem);
  if (isThere) explorer.update({ place });
  // The attributes are in step as soon as the move has begun, so nothing waits for its picture.
  else explorer.attempt(() => explorer.go(graph, selection, { place }));
}

function followView(viewer: Viewer, changed: Changes): void {
  const { host, reflection } = viewer;
  // The user's selection belongs to the graph that it was made in.
  const pageText = (name: AttributeName) =>
    changed.has(name) || !reflection.wasSetByUser(name) ? host[name] : "";
  const { inputs, graph } = host;
  const selection = { node: pageText("node"), value: pageText("value") };
  const hasMoved = changed.has("graph") || changed.has("node") || changed.has("value");

  const following = viewer.loader.inOrder(async () => {
    const { explorer, state } = viewer;
    if (!explorer) return;
    if (changed.has("inputs") && inputs !== state.inputs) {
      await explorer.setInputs(inputs).catch((error) => viewer.notices.report(error));
    }
    const graphOnShow = state.place?.graph ?? (state.graph > 0 ? `#${state.graph}` : "");
    if (hasMoved) {
      await goTo(explorer, { ...selection, graph: changed.has("graph") ? graph : graphOnShow });
    }
  });
  viewer.notices.attempt(() =>
    reflection.holdDuring(following).finally(() => reflection.reflect(viewer.state)),
  );
}

export function followPageChanges(viewer: Viewer): void {
  const changed = viewer.reflection.takeChanges();
  if (!LINK_ATTRIBUTES.some((name) => changed.has(name))) return;
  if (!followFiles(viewer, changed)) followView(viewer, changed);
}
