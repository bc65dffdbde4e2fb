// What takes the place of the graph for a file of weights: a tree of its modules, and a treemap.
import type { Remote } from "comlink";
import { html, render } from "lit/html.js";
import type { Document, ModuleRow, TreemapColor } from "#wasm/seam.js";
import type { Canvas, CanvasEvents, CanvasSettings, ShowOptions } from "../picture/canvas.ts";
import * as dom from "../picture/dom.ts";
import type { Highlight, Target } from "../picture/types.ts";
import { TaskQueue } from "../tasks/task-queue.ts";
import { treemapMarkup } from "./markup.ts";
import { keyAction, rowId, type TreeState, treeView } from "./tree.ts";

export { default as weightsStyles } from "./weights.css?inline";

export class WeightsCanvas implements Canvas {
  readonly element = dom.html("div", "nl-canvas nl-weights nl-light");
  readonly scene = null;
  readonly viewport = { x: 0, y: 0, scale: 1, anchor: null };
  readonly #treemap = dom.svg("svg");
  readonly #document: Remote<Document>;
  readonly #events: CanvasEvents;
  readonly #tree: TreeState = { rows: [], cursor: 0, selected: null };
  #colors: TreemapColor[] = [];
  #column: string | null = null;
  readonly #queue = new TaskQueue();

  constructor(document: Remote<Document>, events: CanvasEvents, signal: AbortSignal) {
    this.#document = document;
    this.#events = events;
    const { element } = this;
    element.tabIndex = 0;
    element.role = "treegrid";
    element.ariaLabel = "Tensors, by module";
    element.addEventListener("keydown", (event) => this.#keyPressed(event));
    this.#treemap.addEventListener("click", (event) => this.#mapClicked(event));

    const resizes = new ResizeObserver(() => this.#report(this.#queue.add(() => this.#drawMap())));
    resizes.observe(this.#treemap);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  configure({ theme, overlay }: CanvasSettings): void {
    this.element.classList.toggle("nl-dark", theme === "dark");
    this.element.classList.toggle("nl-light", theme === "light");
    const column = typeof overlay === "string" ? overlay : null;
    if (column === this.#column) return;
    this.#column = column;
    this.#report(this.refresh());
  }

  show(_graph: number, { selection = null }: ShowOptions): Promise<void> {
    return this.select(selection);
  }

  refresh(): Promise<void> {
    return this.#queue.add(() => this.#drawMap());
  }

  select(target: Target | null): Promise<void> {
    return this.#queue.add(async () => {
      const module = target?.kind === "value" ? await this.#document.revealTensor(target.id) : null;
      this.#tree.selected = module;
      await this.#drawTree(module ?? this.#tree.cursor);
    });
  }

  highlight(highlight: Highlight | null): Promise<void> {
    return this.#queue.add(async () => {
      await this.#document.matchTensors(highlight?.values ?? []);
      await Promise.all([this.#drawTree(), this.#drawMap()]);
    });
  }

  /** All of the treemap is always in view, so this only returns the tree to its top. */
  fit(): Promise<void> {
    return this.#queue.add(() => this.#drawTree(0));
  }

  #report(work: Promise<void>): void {
    work.catch((error) => this.#events.error(error));
  }

  /** With `cursor`, the keyboard goes to that row, which is scrolled into view. */
  async #drawTree(cursor?: number): Promise<void> {
    this.#tree.rows = await this.#document.moduleRows();
    this.#tree.cursor = cursor ?? this.#tree.cursor;
    this.#render();
    if (cursor !== undefined) this.#scrollToCursor();
  }

  async #drawMap(): Promise<void> {
    const { clientWidth, clientHeight } = this.#treemap;
    const { cells, colors } = await this.#document.treemap(clientWidth, clientHeight, this.#column);
    this.#treemap.innerHTML = treemapMarkup(cells);
    this.#colors = colors;
    this.#render();
    // The first time, the element had no size when its selection was revealed.
    if (this.#tree.selected === this.#tree.cursor) this.#scrollToCursor();
  }

  #render(): void {
    const { cursor, selected } = this.#tree;
    const key = this.#colors.map(
      ({ paint, label }) => html`<span><i class="is-${paint}"></i>${label}</span>`,
    );
    const tree = treeView(this.#tree, (row) =>
      this.#report(this.#queue.add(() => this.#choose(row))),
    );
    // The treemap repeats what the tree says, so screen readers skip it.
    render(
      html`<div role="presentation"><div class="nl-tree" role="rowgroup" tabindex="-1">${tree}</div>
        <div class="nl-map" aria-hidden="true">${this.#treemap}<p>${key}</p></div></div>`,
      this.element,
    );
    this.element.setAttribute("aria-activedescendant", rowId(cursor));
    for (const cell of this.#treemap.children) {
      const module = Number(cell.getAttribute("data-module"));
      cell.classList.toggle("selected", module === selected);
      cell.classList.toggle("nl-cursor", module === cursor);
    }
  }

  /** Not scrollIntoView(), which would scroll the page too. */
  #scrollToCursor(): void {
    const row = this.element.querySelector<HTMLElement>("[data-cursor]");
    const list = row?.parentElement;
    if (!row || !list) return;
    const lowest = row.offsetTop - row.offsetHeight;
    const highest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, highest), lowest);
  }

  async #choose({ id, value, open }: ModuleRow): Promise<void> {
    if (value === null) await this.#document.setModuleOpen(id, !open);
    else this.#selectTensor(id, value);
    await this.#drawTree(id);
  }

  #selectTensor(module: number, value: number): void {
    this.#tree.selected = module;
    this.#events.select({ kind: "value", id: value });
  }

  #keyPressed(event: KeyboardEvent): void {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    if (hasModifier || !keyAction(event.key, this.#tree)) return;
    event.preventDefault();
    const act = async () => {
      const action = keyAction(event.key, this.#tree);
      if (action)
        await ("choose" in action ? this.#choose(action.choose) : this.#drawTree(action.moveTo.id));
    };
    this.#report(this.#queue.add(act));
  }

  #mapClicked(event: MouseEvent): void {
    const cell = (event.target as Element).closest<SVGElement>("[data-module]");
    if (!cell) return;
    const module = Number(cell.dataset.module);
    const reveal = async () => {
      await this.#document.revealModule(module);
      if (cell.dataset.value) this.#selectTensor(module, Number(cell.dataset.value));
      await this.#drawTree(module);
    };
    this.#report(this.#queue.add(reveal));
  }
}
