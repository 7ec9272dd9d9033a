// Decides when the WebGL layer is drawn. Where a frame is slow, a moving picture is the last frame, slid and scaled
// as a map is, and is drawn afresh once it rests. So a gesture is smooth whatever the graph and the GPU.
import { Camera } from '../../../electron/common/pictures/camera.ts';
import type { Scene } from '../../../electron/common/pictures/scene.ts';
import type { GlLayer } from './gl-layer.ts';
import { paintOverlay, type Frame } from './overlay.ts';

const SLOW_FRAME_MS = 70;
const STILL_AFTER_MS = 180;

/** What has changed: only the overlay, the camera or a few places in a gesture, or the picture for good. */
export type Change = 'overlay' | 'moving' | 'still';

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

export class Painter {
  /** The last frame of the WebGL layer took long. */
  isSlow = false;
  readonly #layer: GlLayer;
  readonly #host: HTMLElement;
  readonly #pen: CanvasRenderingContext2D;
  readonly #frameNow: () => Frame;
  readonly #onRest: () => void;
  /** What the layer holds, and how it was last drawn. */
  #held: Pick<Scene, 'ends' | 'positions'> | undefined;
  #drawn = new Camera();
  #wanted = new Set<Change>();
  #request: number | undefined;
  #stillness: ReturnType<typeof setTimeout> | undefined;

  constructor(
    layer: GlLayer,
    host: HTMLElement,
    overlay: HTMLCanvasElement,
    frameNow: () => Frame,
    onRest: () => void,
  ) {
    [this.#layer, this.#host, this.#pen] = [layer, host, overlay.getContext('2d')!];
    [this.#frameNow, this.#onRest] = [frameNow, onRest];
  }

  redraw(change: Change): void {
    if (change !== 'overlay') clearTimeout(this.#stillness);
    this.#wanted.add(change);
    this.#request ??= requestAnimationFrame(() => this.#paint());
  }

  close(): void {
    clearTimeout(this.#stillness);
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#layer.close();
  }

  #paint(): void {
    const wanted = this.#wanted;
    [this.#wanted, this.#request] = [new Set(), undefined];
    const frame = this.#frameNow();
    if (wanted.has('still') || (wanted.has('moving') && !this.isSlow)) void this.#draw(frame);
    else if (wanted.has('moving')) this.#slide(frame.camera);
    paintOverlay(this.#pen, frame);
  }

  async #draw({ scene, camera, palette }: Frame): Promise<void> {
    if (scene.ends !== this.#held?.ends) this.#layer.show(scene);
    else if (scene.positions !== this.#held.positions) this.#layer.move(scene.positions);
    this.#held = scene;
    this.#layer.draw(scene, camera, palette.surface);
    Object.assign(this.#drawn, camera);
    this.#host.style.transform = '';
    // The GPU's time shows only in how late the frames after this one come.
    let [longest, before] = [0, performance.now()];
    for (let frame = 0; frame < 3; frame++) {
      await nextFrame();
      [longest, before] = [Math.max(longest, performance.now() - before), performance.now()];
    }
    this.isSlow = longest > SLOW_FRAME_MS;
    this.#onRest();
  }

  #slide(camera: Camera): void {
    const [x, y] = this.#drawn.unproject(0, 0);
    this.#host.style.transform = `translate(${camera.left(x)}px, ${camera.top(y)}px) scale(${camera.zoom / this.#drawn.zoom})`;
    this.#stillness = setTimeout(() => this.redraw('still'), STILL_AFTER_MS);
  }
}
