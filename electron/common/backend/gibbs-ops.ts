import type { DeviceArray, DeviceCsr, Floats } from './handles.ts';

export const MAX_DRAWN_FACTORS = 128;

interface Drawing {
  /**
   * From 0, a plain draw, to below 1: the share of its old distance from the conditional mean that a value keeps on
   * the other side of it. That leaves the distribution as it is, and makes a chain cross it sooner.
   */
  overshoot?: number;
  /** 32 bits. */
  seed: number;
}

/** A table has a line for each user or item: its factors, and then its bias. */
export interface DrawRows extends Drawing {
  matrix: DeviceCsr;
  factors: number;
  /**
   * (value − mean) × scale is normal around the two biases plus the product of the factors. Its precision is
   * `noisePrecision` times the trust of its row and of its column.
   */
  mean: number;
  scale: number;
  noisePrecision: number;
  /** A row's trust has a gamma prior with a mean of 1, which counts as much as this many entries. */
  trustStrength: number;
  fixed: { table: Floats; trust: Floats };
  drawn: {
    table: Floats;
    /** The table less its prior means. It moves as the table does. */
    deviations: Floats;
    /** The prior's, one for each column. */
    precisions: Floats;
    trust: Floats;
    /** Receives each row's squared errors before it moved, times both sides' trust. */
    errors: Floats;
  };
}

/** A matrix F of rows × features. */
export interface Features {
  byRow: DeviceCsr;
  byFeature: DeviceCsr;
  /** With these, an entry is the product of its row's scale and its feature's, whatever the matrices' values. */
  scales?: { rows: Floats; features: Floats };
  /** The sum of each feature's squared entries. */
  squares: Floats;
  /** Each feature's group. Without it, there is one. */
  groups?: DeviceArray<'int32'>;
}

/** A table is normal around F · `effects`, with one of `precisions` for each of its `width` columns. */
export interface DrawEffects extends Drawing {
  features: Features;
  width: number;
  effects: Floats;
  /** The table less its prior means, of which F · `effects` is a part. It is kept so. */
  deviations: Floats;
  precisions: Floats;
  /** groups × width: the precisions of the effects' own prior, around 0. */
  groupPrecisions: Floats;
  /** Of conjugate gradient, by which a GPU draws all the features at once. The CPU draws each in turn, exactly. */
  steps: number;
}

/** The steps of Gibbs sampling for a factor model. */
export interface GibbsOps {
  /** Draws each row's trust given its line of the table, and then that line. An empty row is left as it is. */
  drawRows(fields: DrawRows): Promise<void>;
  /** One step of a chain that leaves the effects' posterior as it is. */
  drawEffects(fields: DrawEffects): Promise<void>;
}
