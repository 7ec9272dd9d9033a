import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { FactorModel, FactorSide } from '../../../common/backend/als-ops.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { ridgeSchema, type Ridge } from '../least-squares/parameters.ts';
import { type als } from '../models/als/spec.ts';
import { type implicitAls } from '../models/implicit-als/spec.ts';
import { parseParameters, type ParametersOf } from '../../../common/parameters/descriptor.ts';
import { specNamed } from '../../specs.ts';
import { InputError } from '../../../common/errors.ts';
import { hasModel, type ListRequest, type ModelSide } from './answers.ts';
import { readsValidation, taskOf } from '../recommenders.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { SplitChoice } from '../split/views.ts';
import type { ArrayStore, Session } from '../../analysis.ts';

/** A small sparse matrix in JavaScript's own buffers. */
export interface SmallCsr {
  columns: number;
  offsets: BigInt64Array;
  indices: Int32Array;
  values?: Float32Array;
}

export interface QuestionSession extends Session {
  uploadSmallCsr(matrix: SmallCsr): Promise<DeviceCsr>;
}

/** One user's or one item's part of the model. */
export interface Embedding {
  factors: Float32Array;
  bias: number;
}

/** One user's items in ascending order, with their values if the data has any. */
export interface UserRow {
  items: Int32Array;
  values?: Float32Array;
}

type AlsParameters = ParametersOf<typeof als> | ParametersOf<typeof implicitAls>;

interface StoredSide {
  factors: HostArray<'float32'>;
  biases?: HostArray<'float32'>;
  counts: HostArray<'int32'>;
}

export function rowOf(matrix: HostCsr, user: number): UserRow {
  const [begin, end] = Array.from(matrix.offsets.read(user, 2), Number) as [number, number];
  return { items: matrix.indices.read(begin, end - begin), values: matrix.values?.read(begin, end - begin) };
}

/**
 * A finished run's model, for the length of one session. Only its items stay on the device between questions:
 * one user's factors and ratings are read from the host when they are asked about.
 */
export class TrainedModel {
  readonly session: QuestionSession;
  readonly run: RunRecord;
  readonly arrays: ArrayStore;
  readonly parameters: SplitChoice;
  readonly implicit: boolean;
  readonly factors: number;
  readonly biases: boolean;
  readonly mean: number;
  readonly stored: Record<ModelSide, StoredSide>;

  constructor(session: QuestionSession, runId: string) {
    const { record, arrays } = session.openRun(runId);
    if (!hasModel(record)) throw new InputError(`${record.name} has no finished model to ask.`);
    this.session = session;
    this.run = record;
    this.arrays = arrays;
    this.implicit = taskOf(record) === 'ranking';
    this.parameters = parseParameters(specNamed(record.analysis), record.parameters) as SplitChoice;
    this.biases = arrays.has('item-biases');
    this.mean = this.implicit ? 0 : Number(record.result!.intercept ?? record.result!.mean);
    this.stored = { users: this.#open(arrays, 'user'), items: this.#open(arrays, 'item') };
    this.factors = this.stored.items.factors.length / this.stored.items.counts.length;
  }

  /** Only of a run of ALS. */
  get alsParameters(): AlsParameters {
    return this.parameters as AlsParameters;
  }

  /** Only of a run of ALS. A result without one had its λ given. */
  get ridge(): Ridge {
    return ridgeSchema.parse({
      ridgeExponent: this.implicit ? 0 : 1,
      ...this.run.parameters,
      ...this.run.result,
    });
  }

  /** Kept for later questions to the same run. */
  resident<T>(slot: string, build: (scope: Scope) => Promise<T> | T, key?: unknown): Promise<T> {
    return this.session.resident(`model ${slot}`, [this.run.id, key], async (scope) => build(scope));
  }

  /** The training ratings of each; 0 for one that the run never trained. */
  counts(side: ModelSide): Promise<Int32Array> {
    return this.resident(`${side} counts`, () => this.stored[side].counts.read());
  }

  /** All the codes, the most rated first. */
  async byPopularity(side: ModelSide): Promise<Int32Array> {
    const counts = await this.counts(side);
    return this.resident(`${side} order`, () =>
      counts.map((_, code) => code).sort((a, b) => counts[b]! - counts[a]! || a - b),
    );
  }

  embedding(side: ModelSide, code: number): Embedding {
    const { factors, biases } = this.stored[side];
    return { factors: factors.read(code * this.factors, this.factors), bias: biases?.read(code, 1)[0] ?? 0 };
  }

  includesSeen({ includeSeen }: ListRequest): boolean {
    return includeSeen ?? this.parameters.includeSeen ?? false;
  }

  /** What an item that was never trained scores for a user. */
  coldScore(userBias: number): number {
    return this.mean + userBias;
  }

  itemSide(): Promise<FactorSide> {
    return this.resident('items', (scope) => this.#upload('items', scope));
  }

  /** For work on many users, who stay on the device only until it ends. */
  async whole(): Promise<FactorModel> {
    const users = await this.#upload('users', this.session.scope);
    return { factors: this.factors, mean: this.mean, users, items: await this.itemSide() };
  }

  /** YᵀY of the items, which an implicit model's equations begin from. */
  async gram(): Promise<DeviceArray<'float32'> | undefined> {
    if (!this.implicit) return undefined;
    const { factors, session } = this;
    const table = (await this.itemSide()).factors;
    return this.resident('gram', async (scope) => {
      const result = scope.own(await session.backend.allocate('float32', factors * factors));
      await session.backend.gram({ table, factors, result });
      return result;
    });
  }

  /** A rating as the solver takes it: for an implicit model, its confidence less 1. */
  solverValue(value: number): number {
    const parameters = this.alsParameters;
    if (!('alpha' in parameters)) return value;
    return parameters.alpha * (parameters.confidence === 'log' ? Math.log1p(value) : value);
  }

  /** Every rating of the dataset, held out or not. */
  allRatings(): HostCsr {
    return this.session.views.ratings(this.session.dataset, this.parameters.merge);
  }

  /** The ratings that the users' vectors come from. */
  trainingRatings(): HostCsr {
    const { session, parameters } = this;
    const { dataset, views } = session;
    if (dataset.record.location) return this.allRatings();
    return views.split(dataset, parameters, undefined)[readsValidation(this.run) ? 'known' : 'train'];
  }

  #open(arrays: ArrayStore, name: string): StoredSide {
    return {
      factors: arrays.open(`${name}-factors`, 'float32'),
      biases: this.biases ? arrays.open(`${name}-biases`, 'float32') : undefined,
      counts: arrays.open(`${name}-counts`, 'int32'),
    };
  }

  async #upload(side: ModelSide, scope: Scope): Promise<FactorSide> {
    const { backend } = this.session;
    const { factors, biases, counts } = this.stored[side];
    return {
      rows: counts.length,
      factors: scope.own(await backend.upload(factors)),
      biases: biases && scope.own(await backend.upload(biases)),
    };
  }
}
