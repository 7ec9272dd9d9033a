import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import type { LayoutAnswer, LayoutOrder } from './layout-worker.ts';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const FIRST_DISTANCE = 20;

/** Where a sample's vertices are. A vertex keeps its place when the sample changes around it. */
export class Layout {
  positions: Float32Array = new Float32Array();
  readonly #worker = new Worker(new URL('./layout-worker.ts', import.meta.url), { type: 'module' });
  /** By code. */
  readonly #pinned = new Set<number>();
  #sample: GraphSample | undefined;
  #turn = 0;

  constructor(onMove: (isSettled: boolean) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<LayoutAnswer>) => {
      if (data.turn !== this.#turn) return;
      this.positions = data.positions;
      onMove(data.isSettled);
    };
  }

  /** New vertices start in a spiral around a neighbour that has a place. */
  show(sample: GraphSample): void {
    const before = new Map(this.#sample?.vertices.map(({ code }, at) => [code, at]));
    const positions = new Float32Array(2 * sample.vertices.length);
    const anchors = new Int32Array(sample.vertices.length).fill(-1);
    for (const { source, target } of sample.edges) {
      const [first, last] = [Math.min(source, target), Math.max(source, target)];
      if (anchors[last]! < 0) anchors[last] = first;
    }
    const placedAround = new Map<number, number>();
    let added = 0;
    sample.vertices.forEach(({ code }, at) => {
      const old = before.get(code);
      if (old !== undefined) return positions.set(this.positions.subarray(2 * old, 2 * old + 2), 2 * at);
      const anchor = anchors[at]!;
      const rank = (placedAround.get(anchor) ?? 0) + 1;
      const [angle, reach] = [(anchor + rank) * GOLDEN_ANGLE, FIRST_DISTANCE * Math.sqrt(rank)];
      placedAround.set(anchor, rank);
      positions[2 * at] = (positions[2 * anchor] ?? 0) + reach * Math.cos(angle);
      positions[2 * at + 1] = (positions[2 * anchor + 1] ?? 0) + reach * Math.sin(angle);
      added++;
    });
    [this.#sample, this.positions] = [sample, positions];
    this.settle(Math.min(1, 0.3 + added / Math.max(1, sample.vertices.length)));
  }

  /** Puts a vertex where the user wants it, for good. The rest stand still until `settle`. */
  pin(at: number, x: number, y: number): void {
    this.#turn++;
    this.#pinned.add(this.#sample!.vertices[at]!.code);
    this.positions.set([x, y], 2 * at);
  }

  settle(heat: number): void {
    const { vertices, edges } = this.#sample!;
    this.#worker.postMessage({
      turn: ++this.#turn,
      positions: this.positions,
      ends: Int32Array.from(edges.flatMap(({ source, target }) => [source, target])),
      pinned: Uint8Array.from(vertices, ({ code }) => Number(this.#pinned.has(code))),
      heat,
    } satisfies LayoutOrder);
  }

  close(): void {
    this.#worker.terminate();
  }
}
