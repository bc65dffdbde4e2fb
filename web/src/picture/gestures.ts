// Holds the camera, and moves it by mouse, wheel and touch.
import { type Camera, clamp, fitted, MOST_SCALE, type Point, type Size } from "./camera.ts";
import { nextFrame, pageScaleOf } from "./dom.ts";
import { listenToDrags, pointOf } from "./dragging.ts";

/** So many pixels of the scene always stay on the screen. */
const LEAST_IN_VIEW = 48;
const GLIDE_MILLISECONDS = 160;
const PIXELS_PER_WHEEL_LINE = 24;

function wheelPixels(event: WheelEvent, delta: number): number {
  return event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * PIXELS_PER_WHEEL_LINE;
}

export class Gestures {
  wheel: "scroll" | "zoom" = "scroll";
  passive = false;
  #screen: Size = { width: 800, height: 600 };
  #scene: Size | null = null;
  /** Where on the screen the scene's top left corner is. */
  #corner: Point = { x: 0, y: 0 };
  #scale = 1;
  #destination: Camera | null = null;
  readonly #surface: HTMLElement;
  readonly #onMove: () => void;
  readonly #listening = new AbortController();

  constructor(surface: HTMLElement, onMove: () => void) {
    this.#surface = surface;
    this.#onMove = onMove;
    const { signal } = this.#listening;
    const accepts = (fingers: number) => this.#scene !== null && !(this.passive && fingers === 1);
    listenToDrags(surface, { accepts, drag: (...motion) => this.#drag(...motion) }, signal);
    surface.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false, signal });
  }

  get screen(): Size {
    return this.#screen;
  }

  get camera(): Camera {
    const scale = this.#scale;
    const x = (this.#screen.width / 2 - this.#corner.x) / scale;
    const y = (this.#screen.height / 2 - this.#corner.y) / scale;
    return { x, y, scale };
  }

  /** Where the camera is, or is gliding to. */
  get destination(): Camera {
    return this.#destination ?? this.camera;
  }

  get leastScale(): number {
    return this.#scene ? Math.min(fitted(this.#scene, this.#screen).scale, 0.25) : 1;
  }

  /** The top left corner of the view stays where it is. */
  setBounds(screen: Size, scene: Size | null): void {
    this.#screen = screen;
    this.#scene = scene;
  }

  moveTo(camera: Camera): void {
    this.#destination = null;
    this.#apply(camera);
  }

  panBy(x: number, y: number): void {
    const { camera } = this;
    this.moveTo({ ...camera, x: camera.x + x / camera.scale, y: camera.y + y / camera.scale });
  }

  /** Ends early if something else moves the camera. */
  async glideTo(to: Camera): Promise<void> {
    const from = this.camera;
    const start = performance.now();
    this.#destination = to;
    while (this.#destination === to) {
      const time = (performance.now() - start) / GLIDE_MILLISECONDS;
      if (time >= 1 || document.hidden) return this.moveTo(to);
      const eased = 1 - (1 - time) ** 3;
      this.#apply({
        x: from.x + (to.x - from.x) * eased,
        y: from.y + (to.y - from.y) * eased,
        scale: from.scale * (to.scale / from.scale) ** eased,
      });
      await nextFrame();
    }
  }

  destroy(): void {
    this.#destination = null;
    this.#listening.abort("ended");
  }

  #apply({ x, y, scale }: Camera): void {
    const { width, height } = this.#screen;
    this.#place({ x: width / 2 - x * scale, y: height / 2 - y * scale }, scale);
  }

  #place(corner: Point, scale: number): void {
    const within = (axis: "x" | "y", extent: "width" | "height") => {
      if (!this.#scene) return corner[axis];
      const pixels = this.#scene[extent] * scale;
      const kept = Math.min(LEAST_IN_VIEW, pixels, this.#screen[extent] / 2);
      return clamp(corner[axis], kept - pixels, this.#screen[extent] - kept);
    };
    this.#corner = { x: within("x", "width"), y: within("y", "height") };
    this.#scale = scale;
    this.#onMove();
  }

  #drag(from: Point, to: Point, factor: number): void {
    const origin = this.#surface.getBoundingClientRect();
    // A scaled page makes the window's pixels differ from ours.
    const pageScale = pageScaleOf(this.#surface);
    const scale =
      factor === 1 ? this.#scale : clamp(this.#scale * factor, this.leastScale, MOST_SCALE);
    const moved = (axis: "x" | "y") => {
      const held = ((from[axis] - origin[axis]) / pageScale - this.#corner[axis]) / this.#scale;
      return (to[axis] - origin[axis]) / pageScale - held * scale;
    };
    this.#destination = null;
    this.#place({ x: moved("x"), y: moved("y") }, scale);
  }

  #onWheel(event: WheelEvent): void {
    const isPinch = event.ctrlKey || event.metaKey;
    if (!this.#scene || (this.passive && !isPinch)) return;
    event.preventDefault();
    const x = wheelPixels(event, event.deltaX);
    const y = wheelPixels(event, event.deltaY);
    if (isPinch || this.wheel === "zoom") {
      // A pinch on a touchpad arrives as Ctrl+wheel in small steps, and a notch of a mouse in one.
      const doublings = clamp(-y * (isPinch ? 0.015 : 0.002), -0.4, 0.4);
      this.#drag(pointOf(event), pointOf(event), 2 ** doublings);
    } else if (event.shiftKey && x === 0) this.panBy(y, 0);
    else this.panBy(x, y);
  }
}
