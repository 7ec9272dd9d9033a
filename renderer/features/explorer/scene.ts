import type { Palette } from '../../../electron/common/charts/palette.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import type { Camera } from './camera.ts';

export interface Scene {
  sample: GraphSample;
  colours: string[];
  radii: number[];
  edgeColours: string[];
  isDirected: boolean;
}

export interface Frame {
  scene: Scene;
  camera: Camera;
  palette: Palette;
  /** Where the vertices are on the canvas. */
  points: Float32Array;
  /** Positions of vertices, or −1. All but the hovered one's neighbourhood is dimmed. */
  selected: number;
  hovered: number;
  /** A moving picture has only a share of many edges. */
  isMoving: boolean;
}
