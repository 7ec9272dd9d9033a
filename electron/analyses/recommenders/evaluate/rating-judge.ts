import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { Scope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { ArrayStore } from '../../analysis.ts';
import { scoredCode, type RatedPart, type Scorer } from '../model.ts';
import { placePart, type Judge, type Trial } from './judge.ts';
import { ratingBaselines } from './rating-baselines.ts';
import { entryPages } from './entries.ts';
import { diagnoseRatings } from './rating-diagnostics.ts';
import { ratedListFields } from './rating-lists.ts';
import type { ExplicitResult, RatingErrors } from './results.ts';
import { UserErrors, type PredictionPage } from './user-errors.ts';
import { intervalsOf, pairedDifference, saveFigures, type UserFigures } from './user-figures.ts';

type Part = 'train' | 'test' | 'validation';
type Baselines = { mean: RatingErrors; biases: { errors: RatingErrors; figures: UserFigures } };

export function ratingJudge(trial: Trial): Judge {
  const { session, split, learner, part: tested } = trial;
  const profileFor = (part: Part): Trial['profile'] => (part === 'test' ? trial.profile : split.profile);

  async function onDevice(scorer: Scorer, part: Part): Promise<RatedPart> {
    const matrix = await placePart(trial, part, true);
    if (part === 'train') return { matrix };
    const maps = await session.resident(
      `${part} maps`,
      [split.key, tested, scorer.scoresUntrained],
      async (scope) => {
        const trainedOnly = async (length: number, counts: Int32Array): Promise<DeviceArray<'int32'>> => {
          const map = new Int32Array(length).fill(-1);
          map.set(counts.map((_, code) => scoredCode(scorer, counts, code)));
          return scope.own(await uploadChunk(session.backend, 'int32', map));
        };
        const { userCounts, itemCounts } = profileFor(part);
        return {
          userMap: await trainedOnly(matrix.rows, userCounts.read()),
          itemMap: await trainedOnly(matrix.columns, itemCounts.read()),
        };
      },
    );
    return { matrix, ...maps };
  }

  async function* predictionPages(scorer: Scorer, part: Part): AsyncGenerator<PredictionPage> {
    const { backend } = session;
    const placed = scorer.errorSums && (await onDevice(scorer, part));
    if (placed && !placed.matrix.blocked && !session.outOfCore) {
      const scope = new Scope(backend);
      try {
        const predictions = scope.own(await backend.allocate('float32', placed.matrix.entries));
        await scorer.errorSums!({ ...placed, predictions });
        let predicted: Float32Array | undefined;
        for (let first = 0; first < predictions.length; first += CHUNK_LENGTH) {
          const length = Math.min(CHUNK_LENGTH, predictions.length - first);
          predicted = await backend.read(predictions, first, length, predicted);
          yield { first, predicted };
        }
      } finally {
        scope.release();
      }
      return;
    }
    const [userCounts, itemCounts] = [profileFor(part).userCounts.read(), profileFor(part).itemCounts.read()];
    for (const { start, rows, columns } of entryPages(split[part]!)) {
      for (let at = 0; at < rows.length; at++) {
        rows[at] = scoredCode(scorer, userCounts, rows[at]!);
        columns[at] = scoredCode(scorer, itemCounts, columns[at]!);
      }
      yield { first: start, predicted: await scorer.score(rows, columns) };
    }
  }

  async function errorsOf(scorer: Scorer, part: Part): Promise<RatingErrors> {
    const matrix = split[part]!;
    const sums = scorer.errorSums
      ? await scorer.errorSums(await onDevice(scorer, part))
      : { squared: 0, absolute: 0 };
    if (!scorer.errorSums) {
      for await (const { first, predicted } of predictionPages(scorer, part)) {
        matrix.values!.read(first, predicted.length).forEach((rating, at) => {
          sums.squared += (predicted[at]! - rating) ** 2;
          sums.absolute += Math.abs(predicted[at]! - rating);
        });
      }
    }
    return { rmse: Math.sqrt(sums.squared / matrix.entries), mae: sums.absolute / matrix.entries };
  }

  async function byUser(scorer: Scorer, part: Part): Promise<UserFigures> {
    const errors = new UserErrors(session.views, split[part]!);
    for await (const page of predictionPages(scorer, part)) errors.add(page);
    return errors.figures();
  }

  /** One pass over the predictions serves both the users' figures and the diagnostics. */
  async function testFields(
    scorer: Scorer,
    arrays: ArrayStore,
    baselines: Baselines,
  ): Promise<Partial<ExplicitResult>> {
    const errors = new UserErrors(session.views, split.test!);
    async function* pages(): AsyncGenerator<PredictionPage> {
      for await (const page of predictionPages(scorer, 'test')) {
        errors.add(page);
        yield page;
      }
    }
    const diagnosed = await diagnoseRatings(session, pages(), split.test!, trial.profile);
    const figures = errors.figures();
    saveFigures(arrays, 'test', figures);
    const { rmse, mae } = intervalsOf(figures);
    const lists = await ratedListFields(trial, scorer, figures.users, arrays);
    return {
      ...diagnosed,
      ...lists,
      testUsers: figures.users.length,
      intervals: { testRmse: rmse!, testMae: mae!, ...lists?.intervals },
      againstBaselines: {
        biases: pairedDifference('rmse', [figures, baselines.biases.figures])!,
        ...lists?.againstBaselines,
      },
      baselines: { mean: baselines.mean, biases: baselines.biases.errors, ...lists?.baselines },
    };
  }

  const fit = async (scorer: Scorer): Promise<{ train: RatingErrors; test?: RatingErrors }> => ({
    train: await errorsOf(scorer, 'train'),
    test: split.test && (await errorsOf(scorer, 'test')),
  });
  const validate = async (): Promise<{ validationRmse?: number }> =>
    split.validation
      ? { validationRmse: (await learner.lend('train', (scorer) => errorsOf(scorer, 'validation'))).rmse }
      : {};

  return {
    async measure() {
      const { train, test } = await learner.lend(tested, fit);
      return { trainRmse: train.rmse, testRmse: test?.rmse ?? null, ...(await validate()) };
    },
    validationLoss: (point) => Number(point.validationRmse),
    async conclude(kept, arrays) {
      const figures = kept ?? (await validate());
      if (split.validation)
        saveFigures(
          arrays,
          'validation',
          await learner.lend('train', (scorer) => byUser(scorer, 'validation')),
        );
      const baselines =
        split.test &&
        (await session.resident('rating baselines', [split.key, tested], () =>
          ratingBaselines(trial, {
            mean: (scorer) => errorsOf(scorer, 'test'),
            biases: async (scorer) => ({
              errors: await errorsOf(scorer, 'test'),
              figures: await byUser(scorer, 'test'),
            }),
          }),
        ));
      return learner.lend(tested, async (scorer) => {
        const { train, test } = await fit(scorer);
        return {
          trainRmse: train.rmse,
          testRmse: test?.rmse ?? null,
          ...figures,
          trainMae: train.mae,
          testMae: test?.mae ?? null,
          mean: split.profile.mean,
          repeatRows: split.repeatRows,
          ...(baselines
            ? await testFields(scorer, arrays, baselines)
            : { baselines: null, coldRows: 0, testUsers: 0, diagnostics: null }),
        };
      });
    },
  };
}
