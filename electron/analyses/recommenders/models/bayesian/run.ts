import { withScope } from '../../../../common/backend/scope.ts';
import { InputError } from '../../../../common/errors.ts';
import { factorScorer } from '../../factors/factor-scorer.ts';
import { modelOn, saveModel } from '../../factors/model-arrays.ts';
import { factorModel, StoredFactors } from '../../factors/stored-factors.ts';
import type { ModelCode } from '../../learner.ts';
import { residentTrainingMatrix } from '../../least-squares/training-matrix.ts';
import { rowOf } from '../../model.ts';
import { addStretch, startAverage } from './average.ts';
import { saveForNewUsers, solveUser } from './new-user.ts';
import type { ModelParameters } from './spec.ts';
import { startChain } from './start.ts';
import { State } from './state.ts';
import { drawStretch } from './stretch.ts';

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const { merge, draws } = parameters;
    const backend = context.backend.native('drawing the factors');
    const isElsewhere = backend.name !== context.backend.name;
    const session = { ...context, backend };
    const key = [split.key, isElsewhere ? backend.name : undefined];
    const matrix = await residentTrainingMatrix(session, { split, merge }, key, () => split.train);
    const state = new State(backend, context.scope, context.checkpoints.latest()?.arrays);
    const chain = await startChain(session, state, matrix, split.profile, parameters);
    const average = await startAverage(chain, state);

    return {
      placed: isElsewhere ? undefined : { matrix, layout: undefined },
      rounds: {
        step: (round, report) =>
          withScope(backend, async (scope) => {
            const stretch = await drawStretch(chain, scope, { first: round * draws, count: draws }, report);
            // The n-th stretch then weighs n, so the chain's first steps fade and none need be thrown away.
            await addStretch(chain, scope, average, stretch, 2 / (round + 2));
            return 'float32' as const;
          }),
        keep: async () => {},
        checkpoint: (arrays) => state.save(arrays),
        checkpointBytes: state.bytes,
        divergence: () => new InputError('The ratings are too large for float32. Scale them down.'),
      },
      lend: (_, use) =>
        withScope(context.backend, async (scope) => {
          const model = isElsewhere ? await modelOn(context.backend, scope, average, backend) : average;
          return use({ ...factorScorer(context.backend, model), scoresUntrained: true });
        }),
      async finish() {
        await saveModel(backend, average, context.arrays);
        await saveForNewUsers(backend, average, context.arrays);
        const [users, items] = [chain.sides.users, chain.sides.items].map(
          (side) => side.descriptions.attributes,
        );
        return { intercept: average.mean, usedAttributes: { users, items } };
      },
    };
  },

  load(stored) {
    const tables = new StoredFactors(stored);
    const model = factorModel(tables, {
      embed: async (history) => (await solveUser(tables, history)).embedding,
      async explain(user, { bias }) {
        const history = typeof user === 'number' ? rowOf(stored.trainingRatings(), user) : user;
        return (await solveUser(tables, history)).explainer(bias);
      },
    });
    return { ...model, scoresUntrained: true };
  },
};
