import { CHUNK_LENGTH, type HostArray } from '../../../common/arrays.ts';
import type { FactorModel, FactorSide } from '../../../common/backend/als-ops.ts';
import type { Scope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { Session } from '../../analysis.ts';
import { openTrends } from '../histories/weighted-histories.ts';
import type { ModelSide, Embedding, Explainer, History, Model, StoredRun, Users } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import type { ItemTrends } from '../time/trend.ts';
import { boostedItems } from './boosts.ts';
import { pairScores, topLists, type Tables } from './factor-scorer.ts';
import { normaliseRows } from './vectors.ts';
import { InputError } from '../../../common/errors.ts';

interface StoredSide {
  rows: number;
  factors: HostArray<'float32'>;
  biases?: HostArray<'float32'>;
}

/** A finished run's factors. Only its items stay on the device between questions. */
export class StoredFactors {
  readonly stored: StoredRun;
  readonly session: Session;
  readonly factors: number;
  readonly biases: boolean;
  readonly mean: number;
  readonly trends: ItemTrends;
  readonly #sides: Record<ModelSide, StoredSide>;
  #users: Promise<FactorSide> | undefined;

  constructor(stored: StoredRun) {
    const { arrays, run } = stored;
    this.stored = stored;
    this.session = stored.session;
    this.biases = arrays.has('item-biases');
    this.mean = Number(run.result!.intercept ?? run.result!.mean ?? 0);
    this.trends = openTrends(arrays);
    const open = (name: string): StoredSide => ({
      rows: arrays.open(`${name}-counts`, 'int32').length,
      factors: arrays.open(`${name}-factors`, 'float32'),
      biases: this.biases ? arrays.open(`${name}-biases`, 'float32') : undefined,
    });
    this.#sides = { users: open('user'), items: open('item') };
    this.factors = this.#sides.items.factors.length / this.#sides.items.rows;
  }

  embedding(side: ModelSide, code: number): Embedding {
    const { factors, biases } = this.#sides[side];
    return { factors: factors.read(code * this.factors, this.factors), bias: biases?.read(code, 1)[0] ?? 0 };
  }

  items(): Promise<FactorSide> {
    return this.stored.resident('items', (scope) => this.#upload('items', scope));
  }

  /** Each scaled to length 1. */
  unitItems(): Promise<FactorSide> {
    const { backend } = this.session;
    const { rows, factors: table } = this.#sides.items;
    return this.stored.resident('unit items', async (scope) => {
      const factors = scope.own(await backend.allocate('float32', table.length));
      const step = Math.ceil(CHUNK_LENGTH / this.factors) * this.factors;
      for (let start = 0; start < table.length; start += step) {
        const page = table.read(start, Math.min(step, table.length - start));
        await backend.write(factors, start, normaliseRows(page, this.factors));
      }
      return { rows, factors };
    });
  }

  /** For work on many users, who stay on the device only until the session ends. */
  async whole(): Promise<FactorModel> {
    const users = await (this.#users ??= this.#upload('users', this.session.scope));
    return { factors: this.factors, mean: this.mean, users, items: await this.#scoredItems() };
  }

  /** With these in place of the users. */
  async withUsers(scope: Scope, embeddings: Embedding[]): Promise<FactorModel> {
    const { backend } = this.session;
    const table = new Float32Array(embeddings.length * this.factors);
    embeddings.forEach(({ factors }, row) => table.set(factors, row * this.factors));
    const biases = Float32Array.from(embeddings, ({ bias }) => bias);
    const users = {
      rows: embeddings.length,
      factors: scope.own(await uploadChunk(backend, 'float32', table)),
      biases: this.biases ? scope.own(await uploadChunk(backend, 'float32', biases)) : undefined,
    };
    return { factors: this.factors, mean: this.mean, users, items: await this.#scoredItems() };
  }

  async #scoredItems(): Promise<FactorSide> {
    const [{ backend }, { boosts }, items] = [this.session, this.trends, await this.items()];
    if (!boosts) return items;
    return this.stored.resident('boosted items', async (scope) =>
      boostedItems(
        backend,
        items,
        boosts,
        scope.own(await backend.allocate('float32', items.factors.length)),
      ),
    );
  }

  async #upload(side: ModelSide, scope: Scope): Promise<FactorSide> {
    const { backend } = this.session;
    const { rows, factors, biases } = this.#sides[side];
    return {
      rows,
      factors: scope.own(await backend.upload(factors)),
      biases: biases && scope.own(await backend.upload(biases)),
    };
  }
}

/** What sets one model of factors apart from another. */
interface FactorRules {
  leastSignal?: number;
  /** A new user's vector, against the items as they are. */
  embed(history: History): Promise<Embedding>;
  explain?(user: number | History, embedding: Embedding): Promise<Explainer>;
}

export function factorModel(tables: StoredFactors, { leastSignal, embed, explain }: FactorRules): Model {
  const { session, factors } = tables;
  const { backend } = session;
  const embedded = new WeakMap<History, Embedding>();

  async function vectorOf(user: number | History): Promise<Embedding> {
    if (typeof user === 'number') return tables.embedding('users', user);
    if (user.items.length === 0) return { factors: new Float32Array(factors), bias: 0 };
    const vector = embedded.get(user) ?? (await embed(user));
    if (!Number.isFinite(vector.bias) || !vector.factors.every(Number.isFinite))
      throw new InputError('These values are too large to solve for in float32.');
    embedded.set(user, vector);
    return vector;
  }

  /** One known user's vector is read from the host, unless rows to skip must be found by the user's code. */
  const tablesFor =
    (users: Users, skips: boolean): Tables =>
    async (scope) => {
      if (users instanceof Int32Array && (skips || !users.every((user) => user >= 0 && user === users[0])))
        return { model: await tables.whole(), users };
      const distinct = [...new Set<number | History>(users)];
      const embeddings: Embedding[] = [];
      for (const user of distinct) embeddings.push(await vectorOf(user));
      const rows = new Map(distinct.map((user, row) => [user, row]));
      const model = await tables.withUsers(scope, embeddings);
      return { model, users: countingTo(users.length).map((at) => rows.get(users[at]!)!) };
    };

  return {
    leastSignal,
    fallbackScores: tables.trends.fallbackScores,
    topK: (users, k, filter) => topLists(backend, tablesFor(users, !!filter.skip), k, filter),
    score: (users, items) => pairScores(backend, tablesFor(users, false), items),
    explain: explain && (async (user) => explain(user, await vectorOf(user))),
    similar(items, k, allowed) {
      const units: Tables = async () => {
        const side = await tables.unitItems();
        return { model: { factors, mean: 0, users: side, items: side }, users: items };
      };
      return topLists(backend, units, k, { allowed });
    },
    itemVectors(items) {
      const table = new Float32Array(items.length * factors);
      items.forEach((item, row) => table.set(tables.embedding('items', item).factors, row * factors));
      return table;
    },
    userVector: vectorOf,
  };
}
