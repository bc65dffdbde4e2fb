// The text of `layers --json`. docs/command.md describes it.
import type { Session } from "../core/session.ts";
import type { CostTotals, Layer, LayerQuery, LayerTable, ProfileInfo } from "../core/types.ts";
import { recordJson, snakeCase } from "./json.ts";

const PAGE_SIZE = 2000;

/** A sum that lacks a node is unknown. */
function totalsOf({ parameters, macs, weightBytes }: CostTotals) {
  const whole = ({ sum, unknown }: CostTotals["macs"]) => (unknown > 0 ? null : sum);
  return {
    parameters: whole(parameters),
    macs: whole(macs),
    weight_bytes: whole(weightBytes),
  };
}

function layerOf(
  { graph, node, name, type, device, shape, cells }: Layer,
  table: LayerTable,
  isTensor: boolean,
) {
  const figures = table.columns.map(({ key, numeric }, index) => [
    snakeCase(key),
    numeric ? (cells[index]?.amount ?? null) : cells[index]?.text || null,
  ]);
  const index = isTensor ? { node: null, value: node, macs: null } : { node };
  const place = { graph, ...index, name, type, device: device || null, shape: shape || null };
  return { ...place, ...Object.fromEntries(figures) };
}

function profileOf({ source, totalUs, matchedUs, unmatched, notes }: ProfileInfo) {
  return {
    source,
    total_us: totalUs,
    matched_us: matchedUs,
    unmatched: unmatched.map(({ name, type, timeUs }) => ({ name, type, time_us: timeUs })),
    notes,
  };
}

export function* layersJson(session: Session, query: LayerQuery): Generator<string> {
  const listsTensors = session.model().tensors !== null;
  const { totals } = session.layers({ ...query, limit: 0 });
  const { peakBytes, perImage } = session.document.memory({ graph: query.graph, bars: 0 });
  const whole = { ...totalsOf(totals), peak_activation_bytes: peakBytes, per_image: perImage };
  yield `{"totals":${JSON.stringify(whole)},"layers":[`;
  for (let offset = 0; offset < totals.nodes; offset += PAGE_SIZE) {
    const page = session.layers({ ...query, offset, limit: PAGE_SIZE });
    const rows = page.rows.map((layer) => JSON.stringify(layerOf(layer, page, listsTensors)));
    yield `${offset > 0 ? "," : ""}${rows.join(",")}`;
  }
  yield "]";
  const profile = session.profile();
  if (profile) yield `,"profile":${JSON.stringify(profileOf(profile))}`;
  const target = session.document.target();
  if (target) yield `,"target":${recordJson(target)}`;
  yield "}\n";
}
