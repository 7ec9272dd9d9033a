import type { Option } from 'commander';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { RunRecord } from '../../common/run.ts';
import type { Flags } from '../flag-values.ts';
import type { CliSession } from '../session.ts';

/** What an analysis's command has beyond what its descriptor gives. All of it is optional. */
export interface AnalysisExtras {
  /** Flags that are not parameters. Their values are in `session.flags`. */
  options?: Option[];
  /** Before any data is read: checks the extra flags, and returns the parameters, changed if need be. */
  before?(parameters: Flags, session: CliSession): Flags | Promise<Flags>;
  /** After a run that succeeded. Fields that it returns join `--json`'s result, and its `text` ends the output. */
  after?(run: RunRecord, session: CliSession): Promise<{ result?: Flags; text?: string } | undefined>;
  /** Replaces the tables that are made from the result's own shape. See terminal.ts. */
  format?(run: RunRecord, dataset: DatasetRecord): string;
}

/** By the name of the descriptor. */
export type ExtrasByAnalysis = Record<string, AnalysisExtras>;
