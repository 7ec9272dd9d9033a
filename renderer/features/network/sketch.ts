import { GROUP_COLOURS } from '../../../electron/common/charts/palette.ts';
import { NO_COLOUR, plainRadius } from '../../../electron/common/pictures/looks.ts';
import { boundsOf, type Scene } from '../../../electron/common/pictures/scene.ts';
import type { Progress } from '../../../electron/common/progress.ts';

/** A layout that is still settling. */
export function sketchScene({ positions, ends }: NonNullable<Progress['sketch']>): Scene {
  const [vertices, edges] = [positions.length / 2, ends.length / 2];
  return {
    codes: new Int32Array(vertices).fill(-2),
    positions,
    radii: new Float32Array(vertices).fill(plainRadius(vertices)),
    fills: new Uint8Array(vertices),
    names: [],
    ends,
    edgeFills: new Uint8Array(edges).fill(1),
    strengths: new Float32Array(edges).fill(0.15),
    colours: [GROUP_COLOURS[0]!, NO_COLOUR],
    bounds: boundsOf(positions),
    legends: [],
  };
}
