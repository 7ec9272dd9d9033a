// The Gibbs sampler. A standardised rating is normal around the two biases plus the product of the factors, with a
// precision that is a common one times the user's trust and the item's: some users rate far more erratically than
// others. Each column of a side's table is normal around the effects of its rows' features, and every precision has a
// gamma prior. Independent columns lose nothing, since one change of basis makes both sides' covariances diagonal.
import type { NativeBackend } from '../../../../common/backend/backend.ts';
import type { Features } from '../../../../common/backend/gibbs-ops.ts';
import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import { withScope } from '../../../../common/backend/scope.ts';
import { randomWord } from '../../../../common/random-word.ts';
import type { ModelSide } from '../../model.ts';
import { ChainRandom } from './chain-random.ts';

/** How many ratings it takes to move a trust halfway from 1. Items differ less than users do. */
export const TRUST_STRENGTH = { users: 8, items: 30 };
const OVERSHOOT = 0.7;
/** The first draws only find the posterior, and overshooting it would slow them. */
const PLAIN_DRAWS = 3;
const EFFECT_STEPS = 4;
/** A precision's prior is one more value, with this square. */
const PRIOR_SQUARE = {
  deviation: 0.1,
  effect: 0.05,
  noise: 1,
};

/** A set of features, with its part of the state. */
export interface Effects {
  features: Features;
  /** Each feature's group, unless there is only one. */
  groups?: Int32Array;
  values: Floats;
  precisions: Floats;
}

export interface ChainSide {
  matrix: DeviceCsr;
  ratedRows: number;
  table: Floats;
  deviations: Floats;
  precisions: Floats;
  trust: Floats;
  described: Effects;
  ratedSets?: Effects;
}

export interface Chain {
  backend: NativeBackend;
  factors: number;
  seed: number;
  ratings: { mean: number; deviation: number };
  sides: Record<ModelSide, ChainSide>;
  /** One number. */
  noisePrecision: Floats;
}

async function sumsOf(
  { backend }: Chain,
  table: Floats,
  width: number,
  squares: boolean,
): Promise<Float32Array> {
  const result = await backend.allocate('float32', width);
  try {
    await backend.columnSums({ table, width, squares, result });
    return await backend.read(result);
  } finally {
    backend.release(result);
  }
}

/** Each group's size, and the squares of each of its columns. */
async function groupSquares(
  chain: Chain,
  { groups, values }: Effects,
): Promise<[number[], ArrayLike<number>]> {
  const width = chain.factors + 1;
  if (!groups) return [[values.length / width], await sumsOf(chain, values, width, true)];
  const sizes = Array<number>(groups.at(-1)! + 1).fill(0);
  const [effects, squares] = [await chain.backend.read(values), new Float64Array(sizes.length * width)];
  groups.forEach((group, feature) => {
    sizes[group]!++;
    for (let at = 0; at < width; at++) squares[group * width + at]! += effects[feature * width + at]! ** 2;
  });
  return [sizes, squares];
}

async function drawSide(
  chain: Chain,
  name: ModelSide,
  overshoot: number,
  random: ChainRandom,
): Promise<void> {
  const { backend, factors, ratings, sides } = chain;
  const [side, other] = [sides[name], sides[name === 'users' ? 'items' : 'users']];
  const { matrix, table, deviations, precisions, trust } = side;
  const width = factors + 1;

  await withScope(backend, async (scope) => {
    const errors = scope.own(await backend.allocate('float32', matrix.rows));
    await backend.drawRows({
      matrix,
      factors,
      mean: ratings.mean,
      scale: 1 / ratings.deviation,
      noisePrecision: (await backend.read(chain.noisePrecision))[0]!,
      trustStrength: TRUST_STRENGTH[name],
      fixed: { table: other.table, trust: other.trust },
      drawn: { table, deviations, precisions, trust, errors },
      overshoot,
      seed: random.word(),
    });
    const squares = await sumsOf(chain, errors, 1, false);
    await backend.write(
      chain.noisePrecision,
      0,
      random.precisions([matrix.entries], squares, PRIOR_SQUARE.noise),
    );
  });

  for (const effects of [side.described, side.ratedSets]) {
    if (!effects) continue;
    await backend.drawEffects({
      features: effects.features,
      width,
      effects: effects.values,
      deviations,
      precisions,
      groupPrecisions: effects.precisions,
      steps: EFFECT_STEPS,
      overshoot,
      seed: random.word(),
    });
    const [sizes, squares] = await groupSquares(chain, effects);
    await backend.write(effects.precisions, 0, random.precisions(sizes, squares, PRIOR_SQUARE.effect));
  }
  const squares = await sumsOf(chain, deviations, width, true);
  await backend.write(precisions, 0, random.precisions([side.ratedRows], squares, PRIOR_SQUARE.deviation));
}

/** Draws everything once. Its random numbers follow from `number`, so a resumed chain goes on as it would have. */
export async function draw(chain: Chain, number: number): Promise<void> {
  const random = new ChainRandom(randomWord(chain.seed, number));
  for (const side of ['users', 'items'] as const)
    await drawSide(chain, side, number < PLAIN_DRAWS ? 0 : OVERSHOOT, random);
}
