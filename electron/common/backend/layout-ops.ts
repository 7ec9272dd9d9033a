import type { HostArray, HostCsr } from '../arrays.ts';

/** Multi-level and force-directed. The same seed gives the same places on the same kind of device. */
interface LayoutTask {
  /** Symmetric. A heavier edge pulls harder, and one that weighs 0 joins nothing. */
  graph: HostCsr;
  /** On the finest level. */
  steps: number;
  seed: number;
  /** An earlier result to stay close to, with NaN for the vertices that it lacked. */
  start?: HostArray<'float32'>;
  /** x and y of each vertex, with about one unit of area for each. */
  result: HostArray<'float32'>;
  /** Called a few times a second, when `result` holds the picture so far. */
  onProgress(fraction: number): void;
}

export interface LayoutOps {
  layOut(fields: LayoutTask): Promise<void>;
}
