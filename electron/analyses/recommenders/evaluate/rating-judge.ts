import type { DeviceArray } from '../../../common/backend/handles.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { RatedPart, Scorer } from '../model.ts';
import { placePart, type Judge, type Trial } from './judge.ts';
import { ratingBaselines } from './rating-baselines.ts';
import { diagnoseRatings, predictionPages } from './rating-diagnostics.ts';
import type { RatingErrors } from './results.ts';

type Part = 'train' | 'test' | 'validation';

export function ratingJudge(trial: Trial): Judge {
  const { session, split, learner, part: tested } = trial;
  const profileFor = (part: Part): Trial['profile'] => (part === 'test' ? trial.profile : split.profile);

  async function onDevice(part: Part): Promise<RatedPart> {
    const matrix = await placePart(trial, part, true);
    if (part === 'train') return { matrix };
    const maps = await session.resident(`${part} maps`, [split.key, tested], async (scope) => {
      const trainedOnly = async (length: number, counts: Int32Array): Promise<DeviceArray<'int32'>> => {
        const map = new Int32Array(length).fill(-1);
        map.set(counts.map((count, code) => (count > 0 ? code : -1)));
        return scope.own(await uploadChunk(session.backend, 'int32', map));
      };
      const { userCounts, itemCounts } = profileFor(part);
      return {
        userMap: await trainedOnly(matrix.rows, userCounts.read()),
        itemMap: await trainedOnly(matrix.columns, itemCounts.read()),
      };
    });
    return { matrix, ...maps };
  }

  async function errorsOf(scorer: Scorer, part: Part): Promise<RatingErrors> {
    const matrix = split[part]!;
    const sums = scorer.errorSums
      ? await scorer.errorSums(await onDevice(part))
      : { squared: 0, absolute: 0 };
    if (!scorer.errorSums) {
      for await (const { ratings, predicted } of predictionPages(scorer, matrix, profileFor(part))) {
        ratings.forEach((rating, at) => {
          sums.squared += (predicted[at]! - rating) ** 2;
          sums.absolute += Math.abs(predicted[at]! - rating);
        });
      }
    }
    return { rmse: Math.sqrt(sums.squared / matrix.entries), mae: sums.absolute / matrix.entries };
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
    async conclude(kept) {
      const figures = kept ?? (await validate());
      const baselines = split.test
        ? await session.resident('rating baselines', [split.key, tested], () =>
            ratingBaselines(trial, (scorer) => errorsOf(scorer, 'test')),
          )
        : null;
      return learner.lend(tested, async (scorer) => {
        const { train, test } = await fit(scorer);
        return {
          trainRmse: train.rmse,
          testRmse: test?.rmse ?? null,
          ...figures,
          trainMae: train.mae,
          testMae: test?.mae ?? null,
          mean: split.profile.mean,
          baselines,
          ...(split.test
            ? await diagnoseRatings(session, scorer, split.test, trial.profile)
            : { coldRows: 0, testUsers: 0, diagnostics: null }),
        };
      });
    },
  };
}
