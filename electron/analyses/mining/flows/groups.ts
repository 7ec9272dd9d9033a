import type { Condition } from '../../../common/conditions/grammar.ts';

export interface Group {
  /** The codes of the accounts that name it. */
  accounts: number[];
  size: number;
  /** Its rows are those from `start` to `end`, in any order, and may repeat. */
  start: number;
  end: number;
}

export interface Groups {
  groups: Group[];
  rows: Int32Array;
}

export interface Search {
  everyEdge: Condition[];
  within: number;
  atLeast: number;
}
