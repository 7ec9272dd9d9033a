// Several models in one run. Each is trained and loaded by its own code, and keeps its arrays under a prefix.
import { withScope } from '../../../common/backend/scope.ts';
import { InputError } from '../../../common/errors.ts';
import { parseParameters, refuseObstacle } from '../../../common/parameters/descriptor.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import type { ModelSpec } from '../../spec.ts';
import type { Rounds } from '../learner.ts';
import type { Model, Scorer, StoredRun } from '../model.ts';
import { saveCounts, testedProfile } from '../run-model.ts';
import type { Settings } from '../search-space.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';
import { mostRounds } from '../traits.ts';
import { blendModel, type LoadedPart } from './model.ts';
import type { Part } from './recipe.ts';

/** Early stopping looks at the validation rows this many times within its patience. */
const LOOKS = 6;

export function modelNamed(models: readonly ModelSpec[], name: string): ModelSpec {
  const found = models.find((spec) => spec.name === name);
  if (!found) throw new InputError(`This version of Weft has no model called "${name}".`);
  return found;
}

/** The arrays of one part, among those of its run. */
export class PartArrays implements ArrayStore {
  readonly prefix: string;
  readonly #store: ArrayStore;
  readonly #made = new Set<string>();

  constructor(store: ArrayStore, prefix: string) {
    this.#store = store;
    this.prefix = prefix;
  }

  create: ArrayStore['create'] = (name, dtype, shape) => {
    this.#made.add(name);
    return this.#store.create(this.prefix + name, dtype, shape);
  };
  open: ArrayStore['open'] = (name, dtype) => this.#store.open(this.prefix + name, dtype);
  has: ArrayStore['has'] = (name) => this.#store.has(this.prefix + name);
  remove: ArrayStore['remove'] = (name) => this.#store.remove(this.prefix + name);

  discard(): void {
    for (const name of this.#made) this.remove(name);
  }
}

/** A model that is trained and saved. Its result has the fields that it needs to be loaded. */
export interface Fit {
  parameters: Settings;
  result: Settings;
  arrays: PartArrays;
}

/** What a training's `report` throws to give it up. */
export class OutOfTime extends Error {}

interface Training<Found> {
  spec: ModelSpec;
  parameters: Settings;
  arrays: PartArrays;
  /** Called often while it trains. */
  report(): void;
  /** Asked before each round but the first. Without the time for it, the best round so far is kept. */
  hasTimeFor?(seconds: number): boolean;
  /** What early stopping wants low. */
  lossOf?(scorer: Scorer): Promise<number>;
  /** Puts questions to the trained model. Returns nothing if it is not worth keeping. */
  examine(scorer: Scorer): Promise<Found | undefined>;
}

/** Returns how many the model that it keeps has had. */
async function takeRounds(
  { spec, parameters, report, hasTimeFor = () => true }: Training<unknown>,
  rounds: Rounds,
  measure: () => Promise<number>,
): Promise<number> {
  const most = mostRounds(spec.model, parameters);
  const patience = parameters.earlyStopping ? Number(parameters.patience) : Infinity;
  const stride = parameters.earlyStopping ? Math.ceil(patience / LOOKS) : 1;
  const kept = { rounds: 0, loss: Infinity };
  for (let done = 1, isLast = false; !isLast && done - kept.rounds <= patience; done++) {
    const began = performance.now();
    report();
    await rounds.step(done - 1, report);
    isLast = done === most || !hasTimeFor((performance.now() - began) / 1000);
    if (done % stride > 0 && !isLast) continue;
    const loss = parameters.earlyStopping ? await measure() : -done;
    if (!Number.isFinite(loss)) throw rounds.divergence();
    if (loss >= kept.loss) continue;
    Object.assign(kept, { rounds: done, loss });
    await rounds.keep();
  }
  return kept.rounds;
}

/** A training that fails, or is not worth keeping, leaves no arrays. */
export async function trainPart<Found>(
  context: RunContext,
  split: RatingsSplit,
  training: Training<Found>,
): Promise<{ fit: Fit; found: Found } | undefined> {
  const { spec, parameters, arrays } = training;
  refuseObstacle(spec, context.dataset.record, parameters);
  const { code } = await spec.model.code();
  const estimate = await context.checkMemory?.(spec.name, parameters);
  return withScope(context.backend, async (scope) => {
    const own: RunContext = {
      ...context,
      scope,
      arrays,
      outOfCore: estimate?.outOfCore,
      checkpoints: { latest: () => undefined, saveIfDue: async () => {} },
      record() {},
      report: training.report,
    };
    const learner = await code.train(own, split, parameters);
    try {
      const measure = (): Promise<number> => learner.lend('train', training.lossOf!);
      const keptIteration = learner.rounds ? await takeRounds(training, learner.rounds, measure) : 0;
      const save = async (): Promise<Fit> => {
        const result = { mean: split.profile.mean, keptIteration, ...(await learner.finish()) };
        saveCounts(arrays, testedProfile(own, spec.model, split).profile);
        return { parameters, result, arrays };
      };
      // Finishing is what takes a model back to its best round. Any other is saved only if it is wanted.
      const early = learner.rounds && (await save());
      const found = await learner.lend('train', training.examine);
      if (found !== undefined) return { fit: early ?? (await save()), found };
      arrays.discard();
      return undefined;
    } finally {
      learner.close?.();
    }
  }).catch((error: unknown) => {
    arrays.discard();
    throw error;
  });
}

export async function loadBlend(
  models: readonly ModelSpec[],
  parts: Part[],
  stored: Omit<StoredRun, 'parameters'>,
): Promise<Model> {
  const { session } = stored;
  const loaded: LoadedPart[] = [];
  for (const [place, part] of parts.entries()) {
    const spec = modelNamed(models, part.model);
    const arrays = new PartArrays(stored.arrays, part.prefix);
    const parameters = parseParameters(spec, part.parameters) as SplitChoice;
    const resident: StoredRun['resident'] = (slot, build, key) =>
      stored.resident(`part ${place} ${slot}`, build, [part.prefix, key]);
    const hasAllRows = part.isRetrained || spec.model.readsValidation;
    const { code } = await spec.model.code();
    const model = await code.load({
      session,
      run: { ...stored.run, analysis: part.model, parameters, result: part.result },
      arrays,
      parameters,
      resident,
      counts: (side) => resident(side, () => arrays.open(`${side.slice(0, -1)}-counts`, 'int32').read()),
      trainingRatings: () =>
        hasAllRows
          ? stored.trainingRatings()
          : session.views.split(session.dataset, parameters, undefined).train,
    });
    loaded.push({ ...part, model });
  }
  return blendModel(loaded, { users: await stored.counts('users'), items: await stored.counts('items') });
}
