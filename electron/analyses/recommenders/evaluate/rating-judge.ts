import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { RatedPart, Scorer } from '../model.ts';
import { placePart, type Judge, type Trial } from './judge.ts';
import { ratingBaselines } from './rating-baselines.ts';
import { entryPages } from './entries.ts';
import { diagnoseRatings, type PredictionPage } from './rating-diagnostics.ts';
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

  async function* predictionPages(scorer: Scorer, part: Part): AsyncGenerator<PredictionPage> {
    const { backend, scope } = session;
    const placed = scorer.errorSums && (await onDevice(part));
    if (placed && !placed.matrix.blocked && !session.outOfCore) {
      const predictions = scope.own(await backend.allocate('float32', placed.matrix.entries));
      await scorer.errorSums!({ ...placed, predictions });
      for (let first = 0; first < predictions.length; first += CHUNK_LENGTH)
        yield {
          first,
          predicted: await backend.read(
            predictions,
            first,
            Math.min(CHUNK_LENGTH, predictions.length - first),
          ),
        };
      return;
    }
    const [userCounts, itemCounts] = [profileFor(part).userCounts.read(), profileFor(part).itemCounts.read()];
    for (const { start, rows, columns } of entryPages(split[part]!)) {
      for (let at = 0; at < rows.length; at++) {
        if (!userCounts[rows[at]!]) rows[at] = -1;
        if (!itemCounts[columns[at]!]) columns[at] = -1;
      }
      yield { first: start, predicted: await scorer.score(rows, columns) };
    }
  }

  async function errorsOf(scorer: Scorer, part: Part): Promise<RatingErrors> {
    const matrix = split[part]!;
    const sums = scorer.errorSums
      ? await scorer.errorSums(await onDevice(part))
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
            ? await diagnoseRatings(session, predictionPages(scorer, 'test'), split.test, trial.profile)
            : { coldRows: 0, testUsers: 0, diagnostics: null }),
        };
      });
    },
  };
}
