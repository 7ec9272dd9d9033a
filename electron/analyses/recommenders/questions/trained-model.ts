import type { HostCsr } from '../../../common/arrays.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { parseParameters } from '../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import type { ModelSpec } from '../../spec.ts';
import type { ModelSide, Model, StoredRun } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import type { SplitChoice } from '../split/views.ts';
import type { ListRequest } from './answers.ts';

/** A recommender's finished run, for the length of one session: what every question is put to. */
export class TrainedModel implements StoredRun<SplitChoice> {
  readonly session: Session;
  readonly run: RunRecord;
  readonly arrays: ArrayStore;
  readonly parameters: SplitChoice;
  /** Its task is ranking, and not to predict ratings. */
  readonly ranks: boolean;
  readonly traits: ModelSpec['model'];
  #model: Promise<Model> | undefined;

  constructor(session: Session, runId: string, spec: ModelSpec) {
    ({ record: this.run, arrays: this.arrays } = session.openRun(runId));
    this.session = session;
    this.parameters = parseParameters(spec, this.run.parameters) as SplitChoice;
    this.ranks = spec.model.task === 'ranking';
    this.traits = spec.model;
  }

  load(): Promise<Model> {
    return (this.#model ??= this.traits.code().then(({ code }) => code.load(this)));
  }

  resident<T>(slot: string, build: (scope: Scope) => Promise<T> | T, key?: unknown): Promise<T> {
    return this.session.resident(`model ${slot}`, [this.run.id, key], async (scope) => build(scope));
  }

  counts(side: ModelSide): Promise<Int32Array> {
    const name = side === 'users' ? 'user-counts' : 'item-counts';
    return this.resident(name, () => this.arrays.open(name, 'int32').read());
  }

  /** All the codes, the most rated first. */
  async byPopularity(side: ModelSide): Promise<Int32Array> {
    const counts = await this.counts(side);
    return this.resident(`${side} order`, () =>
      countingTo(counts.length).sort((a, b) => counts[b]! - counts[a]! || a - b),
    );
  }

  includesSeen({ includeSeen }: ListRequest): boolean {
    return includeSeen ?? this.parameters.includeSeen ?? false;
  }

  /** Every rating of the dataset, held out or not. */
  allRatings(): HostCsr {
    return this.session.views.ratings(this.session.dataset, this.parameters.merge);
  }

  trainingRatings(): HostCsr {
    const { dataset, views } = this.session;
    if (dataset.record.location) return this.allRatings();
    return views.split(dataset, this.parameters, undefined)[this.traits.readsValidation ? 'known' : 'train'];
  }
}
