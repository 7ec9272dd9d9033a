// Lays a graph out by forces, off the page's thread, and sends the positions as they settle.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';

export interface LayoutOrder {
  /** Comes back with every answer. */
  turn: number;
  /** x and y of each vertex. */
  positions: Float32Array;
  /** The two ends of each edge. */
  ends: Int32Array;
  /** 1 for each vertex that the user has placed. */
  pinned: Uint8Array;
  /** From 0 to 1: how far the vertices may move. */
  heat: number;
}

export interface LayoutAnswer {
  turn: number;
  positions: Float32Array;
  isSettled: boolean;
}

const FRAME_MS = 16;
const MANY_VERTICES = 800;
let timer: ReturnType<typeof setTimeout> | undefined;

addEventListener(
  'message',
  ({ data: { turn, positions, ends, pinned, heat } }: MessageEvent<LayoutOrder>) => {
    const nodes = Array.from(pinned, (isPinned, at) => {
      const [x, y] = [positions[2 * at]!, positions[2 * at + 1]!];
      return { x, y, ...(isPinned ? { fx: x, fy: y } : {}) };
    });
    const links = Array.from({ length: ends.length / 2 }, (_, at) => ({
      source: ends[2 * at]!,
      target: ends[2 * at + 1]!,
    }));
    const isLarge = nodes.length > MANY_VERTICES;
    const simulation = forceSimulation(nodes)
      .stop()
      .alpha(heat)
      .alphaMin(0.01)
      .alphaDecay(isLarge ? 0.045 : 0.02)
      .force('edges', forceLink(links).distance(50))
      .force(
        'apart',
        forceManyBody()
          .strength(-140)
          .theta(isLarge ? 1.3 : 0.9),
      )
      .force('x', forceX().strength(0.03))
      .force('y', forceY().strength(0.05));
    if (!isLarge) simulation.force('discs', forceCollide(14));

    function step(): void {
      const began = performance.now();
      for (let tick = 0; tick < 8 && performance.now() - began < FRAME_MS; tick++) simulation.tick();
      nodes.forEach(({ x, y }, at) => positions.set([x, y], 2 * at));
      const isSettled = simulation.alpha() < simulation.alphaMin();
      postMessage({ turn, positions, isSettled } satisfies LayoutAnswer);
      if (!isSettled) timer = setTimeout(step, FRAME_MS - (performance.now() - began));
    }
    clearTimeout(timer);
    step();
  },
);
