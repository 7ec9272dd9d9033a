import type { Option } from 'commander';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { RunRecord } from '../../common/run.ts';
import type { Flags } from '../flag-values.ts';
import type { CliSession } from '../session.ts';

/** Its fields join `--json`'s result, and its text ends what is printed. */
export type Output = { result: Flags; text?: string };

/** What an analysis's command has beyond what follows from its spec. Most have nothing. */
export interface AnalysisExtras {
  analysis: string;
  /** Flags that are not parameters. Their values are in `session.flags`. */
  options?: Option[];
  /** Before any data is read: checks the extra flags, and returns the parameters, changed if need be. */
  before?(parameters: Flags, session: CliSession): Flags | Promise<Flags>;
  /** Once the data is read: returns the parameters, with any that it suggests. */
  withData?(parameters: Flags, dataset: DatasetRecord, session: CliSession): Promise<Flags>;
  /** After a run that succeeded. */
  after?(run: RunRecord, session: CliSession): Promise<Output[]>;
}
