// A graph ready to be drawn, by WebGL in the window or as SVG in a file. Whatever both must agree on is here.
import type { Legend } from '../charts/palette.ts';
import { formatQuantity } from '../format.ts';

/** In pixels: a smaller disc has no room for a rim. */
export const LEAST_RIMMED = 2.2;

/** Where edges are k times as crowded, each is drawn k to this power times fainter. */
export const FADING = 0.7;

/** A rectangle of the layout, by its centre. y runs downwards. */
export interface View {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The vertices are in order of importance, and the first is drawn on top. */
export interface Scene {
  /** Each vertex's code, or for a group that of its leading member. */
  codes: Int32Array;
  /** x and y of each. */
  positions: Float32Array;
  /** In pixels, when the whole is in view at the usual size. */
  radii: Float32Array;
  /** Places in `colours`. */
  fills: Uint8Array;
  /** Of the first vertices. */
  names: string[];
  /** The two ends of each edge. */
  ends: Int32Array;
  edgeFills: Uint8Array;
  /** Each edge's opacity, when the whole is in view at the usual size. */
  strengths: Float32Array;
  /** In pixels, where they differ. */
  widths?: Float32Array;
  /** 1 for an edge that runs only from its first end to its second. */
  arrows?: Uint8Array;
  colours: string[];
  bounds: View;
  legends: Legend[];
  isOfGroups?: boolean;
  /** What it leaves out. */
  notice?: string;
}

export function boundsOf(positions: Float32Array): View {
  if (positions.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = 0; at < positions.length; at += 2) {
    left = Math.min(left, positions[at]!);
    right = Math.max(right, positions[at]!);
    top = Math.min(top, positions[at + 1]!);
    bottom = Math.max(bottom, positions[at + 1]!);
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

export function describeScene({ codes, ends, isOfGroups }: Scene): string {
  return isOfGroups
    ? `${formatQuantity(codes.length, 'group')} · ${formatQuantity(ends.length / 2, 'tie')}`
    : `${formatQuantity(codes.length, 'vertex', 'vertices')} · ${formatQuantity(ends.length / 2, 'edge')}`;
}

/** From `#rrggbb`, each from 0 to 255. */
export function rgbOf(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}
