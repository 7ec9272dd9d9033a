// The end of a blend's run: its parts are trained on the training and validation rows together, and it is tested as
// any model is. A part that there is no time to train again stays as it was when it was tried.
import type { RunRecord } from '../../../common/run.ts';
import { withScope } from '../../../common/backend/scope.ts';
import type { RunContext } from '../../analysis.ts';
import type { ModelSpec } from '../../spec.ts';
import type { ModelCode } from '../learner.ts';
import type { StoredRun } from '../model.ts';
import { runModel } from '../run-model.ts';
import type { Settings } from '../search-space.ts';
import { splitOf } from '../split/split.ts';
import type { SplitChoice } from '../split/views.ts';
import type { RecommenderTask } from '../traits.ts';
import { loadBlend, OutOfTime, PartArrays, trainPart, type Fit } from './parts.ts';
import { UNSCALED, type Part, type Scale } from './recipe.ts';
import { measureScale } from './scale.ts';

/** Estimates err, and a training that is given up leaves nothing. */
const MARGIN = 1.5;

export interface Course {
  parameters: Settings;
  /** About how long it takes. */
  seconds: number;
}

export interface Chosen {
  name: string;
  spec: ModelSpec;
  weight: number;
  /** How it is trained on all the training rows, and a better way for when there is time to spare. */
  plain: Course;
  better?: Course;
  trained?: { fit: Fit; scale: Scale; isRetrained: boolean };
}

export interface Finishing {
  context: RunContext;
  task: RecommenderTask;
  /** With no validation share. */
  choice: SplitChoice;
}

/** Changes each part as it is trained, so that a second call after a stop goes on with the rest. */
export async function retrainParts(
  { context, task, choice }: Finishing,
  parts: Chosen[],
  secondsAllowed: () => number,
): Promise<void> {
  const split = { ...splitOf(context, choice), test: undefined };
  const due = performance.now() + 1000 * secondsAllowed();
  const secondsLeft = (): number => (due - performance.now()) / 1000;
  const waiting = parts
    .filter(({ trained }) => !trained?.isRetrained)
    .sort((a, b) => a.plain.seconds - b.plain.seconds);
  for (const [place, part] of waiting.entries()) {
    const { name, spec, plain, better, trained } = part;
    if (trained && plain.seconds > secondsLeft()) continue;
    const later = waiting.slice(place + 1).filter((other) => other.plain.seconds < secondsLeft());
    const spare = later.reduce((left, other) => left - other.plain.seconds, secondsLeft());
    const { parameters } = better && MARGIN * better.seconds <= spare ? better : plain;
    try {
      const saved = await trainPart(context, split, {
        spec,
        parameters,
        arrays: new PartArrays(context.arrays, `part-${parts.indexOf(part) + 1}-`),
        report() {
          context.cancel.throwIfCancelled();
          if (trained && secondsLeft() < (1 - MARGIN) * plain.seconds) throw new OutOfTime();
          context.report({ stage: `Training ${name} on all the training rows` });
        },
        examine: async (scorer) =>
          task === 'rating' ? UNSCALED : measureScale(context, split, choice.includeSeen, scorer),
      });
      trained?.fit.arrays.discard();
      part.trained = { fit: saved!.fit, scale: saved!.found, isRetrained: true };
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
    }
  }
}

/** Returns the fields of any model's result, and the parts. */
export function testBlend({ context, task, choice }: Finishing, chosen: Chosen[]): Promise<object> {
  const parts = chosen.map(({ name, spec, weight, trained }): Part => {
    const { fit, scale, isRetrained } = trained!;
    const { parameters, result, arrays } = fit;
    return { name, model: spec.name, weight, scale, parameters, result, prefix: arrays.prefix, isRetrained };
  });
  return withScope(context.backend, (scope) => {
    const held = new Map<string, unknown>();
    const train: ModelCode['train'] = async (_, { train: rows, profile }) => {
      const stored: Omit<StoredRun, 'parameters'> = {
        session: { ...context, scope },
        run: {} as RunRecord,
        arrays: context.arrays,
        counts: async (side) => profile[side === 'users' ? 'userCounts' : 'itemCounts'].read(),
        trainingRatings: () => rows,
        async resident<T>(slot: string, build: (own: typeof scope) => Promise<T> | T, key?: unknown) {
          const name = JSON.stringify([slot, key]);
          if (!held.has(name)) held.set(name, build(scope));
          return held.get(name) as T;
        },
      };
      const specs = chosen.map(({ spec }) => spec);
      const model = await loadBlend(specs, parts, stored);
      return { lend: (_part, use) => use(model), finish: async () => ({ parts }) };
    };
    const checkpoints = { ...context.checkpoints, latest: () => undefined };
    return runModel({ ...context, checkpoints }, { task }, { train }, choice);
  });
}
