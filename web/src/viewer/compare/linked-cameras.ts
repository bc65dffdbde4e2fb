// Makes two pictures move together. The one that the user handles leads. The other moves by the
// same amount, and at rest it lines up on the match of what the first shows.
import type { Side } from "#wasm/seam.js";
import type { Camera } from "../../picture/camera.ts";
import type { GraphCanvas } from "../../picture/canvas.ts";
import type { Target } from "../../picture/types.ts";

/** Finds what on the other side corresponds to a target in the graph that this side shows. */
export type FindMatch = (side: Side, target: Target) => Promise<Target | null>;

const other = (side: Side): Side => (side === "left" ? "right" : "left");

export class LinkedCameras {
  leader: Side = "left";
  readonly #canvases: Record<Side, GraphCanvas>;
  readonly #cameras: Record<Side, Camera>;
  readonly #findMatch: FindMatch;
  readonly #selection: (side: Side) => Target | null;
  #moves = 0;

  constructor(
    canvases: Record<Side, GraphCanvas>,
    findMatch: FindMatch,
    selection: (side: Side) => Target | null,
    attempt: (work: () => Promise<unknown>) => void,
  ) {
    this.#canvases = canvases;
    this.#cameras = { left: canvases.left.camera, right: canvases.right.camera };
    this.#findMatch = findMatch;
    this.#selection = selection;
    for (const side of ["left", "right"] as const) {
      const { element, motion } = canvases[side];
      const lead = () => {
        this.leader = side;
      };
      for (const type of ["pointerdown", "wheel", "keydown"]) {
        element.addEventListener(type, lead, { capture: true, passive: true });
      }
      motion.addEventListener("move", () => this.#moved(side));
      motion.addEventListener("rest", () => side === this.leader && attempt(() => this.lineUp()));
    }
  }

  /** Lines up on the selection if that is in view, else on the box in the middle. */
  async lineUp(): Promise<void> {
    const side = this.leader;
    const moves = this.#moves;
    const leader = this.#canvases[side];
    const follower = this.#canvases[other(side)];
    for (const target of [this.#selection(side), leader.viewport.anchor]) {
      const from = target && (await leader.offsetFrom(target));
      const match = from?.isInView && target && (await this.#findMatch(side, target));
      const to = match && (await follower.offsetFrom(match));
      if (moves !== this.#moves || side !== this.leader) return;
      if (!from || !to) continue;
      const { x, y } = follower.camera;
      const { scale } = leader.camera;
      return follower.travelTo({ x: x - to.x + from.x, y: y - to.y + from.y, scale });
    }
  }

  #moved(side: Side): void {
    const before = this.#cameras[side];
    const now = this.#canvases[side].camera;
    this.#cameras[side] = now;
    const isStill = now.x === before.x && now.y === before.y && now.scale === before.scale;
    if (side !== this.leader || isStill) return;
    this.#moves++;
    const follower = this.#canvases[other(side)];
    const { x, y } = follower.camera;
    follower.moveTo({ x: x + now.x - before.x, y: y + now.y - before.y, scale: now.scale });
  }
}
