// The text of `layers --json`. docs/command.md describes it.
import type { Session } from "../core/session.ts";
import type { CostTotals, Layer, LayerQuery, LayerTable, ProfileInfo } from "../core/types.ts";

const PAGE_SIZE = 2000;

const snakeCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A sum that lacks a node is unknown. */
function totalsOf({ parameters, macs, weightBytes }: CostTotals) {
  const whole = ({ sum, unknown }: CostTotals["macs"]) => (unknown > 0 ? null : sum);
  return {
    parameters: whole(parameters),
    macs: whole(macs),
    weight_bytes: whole(weightBytes),
  };
}

function layerOf({ graph, node, name, type, device, shape, cells }: Layer, table: LayerTable) {
  const figures = table.columns.map(({ key, numeric }, index) => [
    snakeCase(key),
    numeric ? (cells[index]?.amount ?? null) : cells[index]?.text || null,
  ]);
  const place = { graph, node, name, type, device: device || null, shape: shape || null };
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
  const { totals } = session.layers({ ...query, limit: 0 });
  yield `{"totals":${JSON.stringify(totalsOf(totals))},"layers":[`;
  for (let offset = 0; offset < totals.nodes; offset += PAGE_SIZE) {
    const page = session.layers({ ...query, offset, limit: PAGE_SIZE });
    const rows = page.rows.map((layer) => JSON.stringify(layerOf(layer, page)));
    yield `${offset > 0 ? "," : ""}${rows.join(",")}`;
  }
  const profile = session.profile();
  yield profile ? `],"profile":${JSON.stringify(profileOf(profile))}}\n` : "]}\n";
}
