import type { GpuFacts } from '../device-kernels.ts';

/** The largest keeps the stage within 16 KiB, and holds the triangle of 136 unknowns. */
const GROUP_SIZES = [32, 64, 96, 160];
/** A software adapter runs idle threads too, and compiles slowly. */
const SOFTWARE_GROUP_SIZES = [16, 48, 160];

/** How a workgroup shares out a system: see tiles.wgsl. */
export class Tiling {
  readonly side: number;
  readonly quads: number;
  readonly threads: number;
  /** Workgroups that one triangle takes. */
  readonly parts: number;
  /** The steps that one entry takes. */
  readonly entryCost: number;
  /** The floats of a stored system: see systems.wgsl. */
  readonly systemLength: number;

  constructor(facts: GpuFacts, unknowns: number) {
    this.side = Math.ceil(unknowns / 8);
    this.quads = 2 * this.side;
    const tiles = (this.side * (this.side + 1)) / 2;
    const sizes = facts.software ? SOFTWARE_GROUP_SIZES : GROUP_SIZES;
    this.threads = sizes.find((size) => size >= tiles) ?? sizes.at(-1)!;
    this.parts = Math.ceil(tiles / this.threads);
    this.entryCost = 16 * (tiles + this.quads);
    this.systemLength = 16 * this.quads * (this.quads + 1);
  }
}
