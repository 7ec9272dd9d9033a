// A stored float32 stands for the shortest decimal that rounds to it.
import { formatFloat32 } from './profile.ts';

/** 3.7, and not 3.700000047683716. */
export function asTyped(value: number): number {
  return Number.isInteger(value * 8) && Math.abs(value) < 1e6 ? value : Number(formatFloat32(value));
}

/** Whether a float32 holds it, and is shown as it. */
export function survivesFloat32(value: number): boolean {
  return Math.fround(value) === value && asTyped(value) === value;
}

/** The end of a range, moved so that a float32 is inside exactly when the number that it stands for is. */
export function float32Bound(bound: number, end: 'least' | 'most'): number {
  const nearest = Math.fround(bound);
  if (!Number.isFinite(nearest)) return bound;
  const inwards = end === 'least' ? 1 : -1;
  const isInside = inwards * (asTyped(nearest) - bound) >= 0;
  return isInside ? nearest : nearest + inwards * (Math.abs(nearest) * Number.EPSILON + Number.MIN_VALUE);
}
