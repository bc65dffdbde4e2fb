// Panning and zooming by mouse, wheel and touch. d3-zoom holds the camera.
import { type Selection, select } from "d3-selection";
import { type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { type Camera, clamp, fitted, MOST_SCALE, type Size } from "./camera.ts";
import { nextFrame, pageScaleOf } from "./dom.ts";

/** So many pixels of the scene always stay on the screen. */
const LEAST_IN_VIEW = 48;
const GLIDE_MILLISECONDS = 160;
const PIXELS_PER_WHEEL_LINE = 24;

function wheelPixels(event: WheelEvent, delta: number): number {
  return event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * PIXELS_PER_WHEEL_LINE;
}

function isZoomingWheel(event: WheelEvent): boolean {
  return event.ctrlKey || event.metaKey;
}

function scaled({ x, y, k }: ZoomTransform, factor: number): ZoomTransform {
  return zoomIdentity.translate(x * factor, y * factor).scale(k * factor);
}

export class Gestures {
  wheel: "scroll" | "zoom" = "scroll";
  passive = false;
  #screen: Size = { width: 800, height: 600 };
  #scene: Size | null = null;
  #transform = zoomIdentity;
  /** d3-zoom counts in the pointer's pixels, which a scaled page makes differ from ours. */
  #pageScale = 1;
  #destination: Camera | null = null;
  readonly #surface: Selection<HTMLElement, unknown, null, undefined>;
  readonly #zoom = zoom<HTMLElement, unknown>();

  constructor(surface: HTMLElement, onMove: () => void) {
    this.#zoom
      .clickDistance(4)
      .touchable(true)
      .extent(() => [
        [0, 0],
        [this.#screen.width * this.#pageScale, this.#screen.height * this.#pageScale],
      ])
      .filter((event) => {
        this.#setPageScale(pageScaleOf(surface));
        return this.#accepts(event);
      })
      .constrain((transform) =>
        scaled(this.#constrained(scaled(transform, 1 / this.#pageScale)), this.#pageScale),
      )
      // A pinch on a touchpad arrives as Ctrl+wheel in small steps, and a notch of a mouse in one.
      .wheelDelta((event) =>
        clamp(
          -wheelPixels(event, event.deltaY) * (isZoomingWheel(event) ? 0.015 : 0.002),
          -0.4,
          0.4,
        ),
      )
      .on("zoom", ({ transform, sourceEvent }) => {
        if (sourceEvent) this.#destination = null;
        this.#transform = scaled(transform, 1 / this.#pageScale);
        onMove();
      });
    this.#surface = select(surface);
    this.#surface.call(this.#zoom).on("dblclick.zoom", null);
    surface.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
  }

  get screen(): Size {
    return this.#screen;
  }

  get camera(): Camera {
    const [x, y] = this.#transform.invert([this.#screen.width / 2, this.#screen.height / 2]);
    return { x, y, scale: this.#transform.k };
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
    this.#zoom.scaleExtent([this.leastScale * this.#pageScale, MOST_SCALE * this.#pageScale]);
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
    this.#surface.on(".zoom", null);
  }

  #apply({ x, y, scale }: Camera): void {
    const { width, height } = this.#screen;
    const transform = zoomIdentity
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-x, -y);
    this.#zoom.transform(this.#surface, scaled(this.#constrained(transform), this.#pageScale));
  }

  #setPageScale(pageScale: number): void {
    if (pageScale === this.#pageScale) return;
    this.#pageScale = pageScale;
    this.setBounds(this.#screen, this.#scene);
    this.#apply(this.camera);
  }

  #accepts(event: Event): boolean {
    if (!this.#scene) return false;
    // Not instanceof, which fails once the viewer has been moved into an iframe.
    if (event.type === "wheel") {
      return isZoomingWheel(event as WheelEvent) || (this.wheel === "zoom" && !this.passive);
    }
    if (event.type === "mousedown") return (event as MouseEvent).button <= 1;
    return !this.passive || (event as TouchEvent).touches.length > 1;
  }

  #scroll(event: WheelEvent): void {
    if (!this.#scene || this.passive) return;
    event.preventDefault();
    if (this.#accepts(event)) return;
    const x = wheelPixels(event, event.deltaX);
    const y = wheelPixels(event, event.deltaY);
    if (event.shiftKey && x === 0) this.panBy(y, 0);
    else this.panBy(x, y);
  }

  #constrained(transform: ZoomTransform): ZoomTransform {
    if (!this.#scene) return transform;
    const within = (offset: number, scene: number, screen: number) => {
      const pixels = scene * transform.k;
      const kept = Math.min(LEAST_IN_VIEW, pixels, screen / 2);
      return clamp(offset, kept - pixels, screen - kept);
    };
    const x = within(transform.x, this.#scene.width, this.#screen.width);
    const y = within(transform.y, this.#scene.height, this.#screen.height);
    return zoomIdentity.translate(x, y).scale(transform.k);
  }
}
