import type { CountEstimate } from './count-estimate.ts';
import { CancelFlag } from './cancel-flag.ts';

export interface Progress {
  /** What is happening, as the user reads it: "Iteration 3 of 15". */
  stage: string;
  /** From 0 to 1 over the whole task; absent when it cannot be known. */
  fraction?: number;
  /** Matches found so far, in decimal. */
  count?: string;
  /** Of what the count will come to. */
  estimate?: CountEstimate;
  /** A layout as it stands: x and y of some vertices, and the two ends of some edges among them. */
  sketch?: { positions: Float32Array; ends: Int32Array };
}

/** What any long task is given. Reporting is cheap: whoever listens does the throttling. */
export interface Monitor {
  readonly cancel: CancelFlag;
  report(progress: Progress): void;
}

/** For work that nobody watches, or whose progress another part reports. */
export function silentMonitor(cancel: CancelFlag = new CancelFlag()): Monitor {
  return { cancel, report() {} };
}
