// The matches of one query, as one list: the groups of a graph, then all nodes and values.
import type { Match } from "../core/types.ts";
import type { Explorer } from "./explorer.ts";
import { plural } from "./format.ts";

export type Found = Omit<Match, "kind"> & { kind: Match["kind"] | "group" };

export class Search {
  readonly #explorer: Explorer;
  readonly #query: string;
  /** Of the graph that was on show at first, so that going to a match never renumbers them. */
  #groups: Found[] | undefined;

  constructor(explorer: Explorer, query: string) {
    this.#explorer = explorer;
    this.#query = query;
  }

  async page(offset: number, limit: number): Promise<{ total: number; matches: Found[] }> {
    this.#groups ??= await this.#findGroups();
    const { length } = this.#groups;
    const groups = this.#groups.slice(offset, offset + limit);
    const { total, matches } = await this.#explorer.session.search(
      this.#query,
      Math.max(0, offset - length),
      limit - groups.length,
    );
    return { total: length + total, matches: [...groups, ...matches] };
  }

  async #findGroups(): Promise<Found[]> {
    const { canvas, session } = this.#explorer;
    const { scene } = canvas;
    const groups = scene?.grouped ? await session.document.findGroups(this.#query) : [];
    return groups.map(({ id, title, contents, nodeCount }) => ({
      graph: scene?.graph ?? 0,
      kind: "group",
      id,
      title,
      detail: [plural(nodeCount, "node"), contents].filter(Boolean).join(" · "),
    }));
  }
}
