// The edges and vertices of a scene, drawn by cosmos.gl. It is used only to draw: the layout is the engine's, and the
// camera is the one that saved pictures use too.
import { Graph } from '@cosmos.gl/graph';
import { luma, type Device } from '@luma.gl/core';
import { webgl2Adapter } from '@luma.gl/webgl';
import type { Camera } from '../../../electron/common/pictures/camera.ts';
import { rgbOf, type Scene } from '../../../electron/common/pictures/scene.ts';
import { graphics } from './webgl.ts';

/** cosmos.gl enlarges everything from a zoom of 100 on, so it is given a larger layout and a lesser zoom. */
const STRETCH = 10;
/** Blending in eight bits would round a fainter line away. */
const LEAST_OPACITY = 0.015;

/**
 * What cosmos.gl keeps private, which is why its version is pinned. Left to itself it redraws sixty times a second
 * even when nothing moves, and on each change it lists every vertex's edges, which takes seconds for a million.
 */
interface Internals {
  stopFrames(): void;
  renderFrame(): void;
  resizeCanvas(): void;
  graph: { _createAdjacencyLists(): void };
  canvasD3Selection: unknown;
  zoomInstance: {
    behavior: { transform(selection: unknown, to: unknown): void };
    getTransform(centre: number[], zoom: number): unknown;
  };
}

/** Red, green, blue and opacity of each, from 0 to 1. */
function paints(colours: string[], fills: Uint8Array, opacities?: Float32Array): Float32Array {
  const table = Float32Array.from(colours.flatMap(rgbOf), (part) => part / 255);
  const all = new Float32Array(4 * fills.length);
  for (let at = 0; at < fills.length; at++) {
    for (let part = 0; part < 3; part++) all[4 * at + part] = table[3 * fills[at]! + part]!;
    all[4 * at + 3] = opacities ? Math.max(LEAST_OPACITY, opacities[at]!) : 1;
  }
  return all;
}

export class GlLayer {
  readonly #graph: Graph;
  readonly #internals: Internals;
  readonly #device: Device;

  private constructor(graph: Graph, device: Device) {
    [this.#graph, this.#internals, this.#device] = [graph, graph as unknown as Internals, device];
    this.#internals.graph._createAdjacencyLists = () => {};
  }

  static async open(host: HTMLDivElement, canvas: HTMLCanvasElement): Promise<GlLayer> {
    const device = await luma.createDevice({
      type: 'webgl',
      adapters: [webgl2Adapter],
      createCanvasContext: { canvas, autoResize: true },
      webgl: { antialias: graphics() === 'hardware' },
    });
    const config = {
      enableSimulation: false,
      backgroundColor: '#00000000',
      fitViewOnInit: false,
      rescalePositions: false,
      transitionDuration: 0,
      pixelRatio: devicePixelRatio,
      linkVisibilityMinTransparency: 1,
      linkVisibilityDistanceRange: [-2, -1],
      linkArrowsSizeScale: 2.6,
    };
    const graph = new Graph(host, config, Promise.resolve(device));
    await graph.ready;
    const layer = new GlLayer(graph, device);
    // Its programs are built on the first render and bound on the first frame, which together would stall the page.
    for (const step of [() => layer.move(new Float32Array(2)), () => layer.#internals.renderFrame()]) {
      await new Promise((resolve) => setTimeout(resolve));
      step();
    }
    return layer;
  }

  /** cosmos.gl draws its last point on top, so it is given the vertices backwards. */
  show({ positions, radii, fills, ends, edgeFills, strengths, widths, arrows, colours }: Scene): void {
    const [graph, last] = [this.#graph, radii.length - 1];
    const links = new Float32Array(ends.length);
    for (let at = 0; at < ends.length; at++) links[at] = last - ends[at]!;
    graph.setPointColors(paints(colours, fills.toReversed()));
    graph.setPointSizes(radii.toReversed().map((radius) => 2 * radius));
    graph.setLinks(links);
    graph.setLinkColors(paints(colours, edgeFills, strengths));
    graph.setLinkWidths(widths ?? new Float32Array());
    graph.setLinkArrows(Array.from(arrows ?? [], Boolean));
    this.move(positions);
  }

  move(positions: Float32Array): void {
    const last = positions.length - 2;
    const places = new Float32Array(positions.length);
    for (let at = 0; at <= last; at += 2) {
      places[last - at] = STRETCH * positions[at]!;
      places[last - at + 1] = -STRETCH * positions[at + 1]!;
    }
    this.#graph.setPointPositions(places);
    this.#graph.render();
    this.#internals.stopFrames();
  }

  draw(scene: Scene, camera: Camera, ground: string): void {
    const { zoomInstance, canvasD3Selection } = this.#internals;
    const { width, opacity } = camera.edgeLook(scene);
    this.#graph.setConfigPartial({
      backgroundColor: ground,
      pointSizeScale: camera.discScale(scene),
      linkWidthScale: scene.widths ? 1 : width,
      linkOpacity: opacity,
    });
    this.#internals.resizeCanvas();
    const centre = [STRETCH * camera.x, -STRETCH * camera.y];
    zoomInstance.behavior.transform(
      canvasD3Selection,
      zoomInstance.getTransform(centre, camera.zoom / STRETCH),
    );
    this.#internals.renderFrame();
  }

  close(): void {
    this.#graph.destroy();
    // A page may hold only a few contexts, and the garbage collector is in no hurry.
    this.#device.loseDevice();
    this.#device.destroy();
  }
}
