import { factorScorer } from '../../factors/factor-scorer.ts';
import { saveModel } from '../../factors/model-arrays.ts';
import { factorModel, StoredFactors } from '../../factors/stored-factors.ts';
import type { ModelCode } from '../../learner.ts';
import { saveWeights } from '../../networks/autograd/weights.ts';
import { levelBounds } from '../../networks/graph/levels.ts';
import { embeddingShape } from '../../networks/graph/message-graph.ts';
import { openGraphs } from '../../networks/graph/open-graph.ts';
import { networkLearner } from '../../networks/learner.ts';
import { embed } from './embed.ts';
import { starLoss } from './loss.ts';
import { blockShapes } from './network.ts';
import { embedNewUser } from './new-user.ts';
import type { ModelParameters } from './spec.ts';

const EMBEDDING_SPREAD = 0.1;
const GRADIENT_CLIP = 1;

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const { backend, arrays } = context;
    const { rows: users, entries, values } = split.train;
    const bounds = levelBounds(values!);
    const settings = { ...parameters, mean: split.profile.mean, deviation: split.profile.deviation || 1 };
    const graphs = await openGraphs(context, split, { ...parameters, layers: parameters.blocks, bounds });
    const { table, graph } = graphs.train;
    const schedule = {
      ...parameters,
      clip: GRADIENT_CLIP,
      decays: { embeddings: parameters.lambda / entries },
    };

    return networkLearner(context, schedule, {
      table,
      shapes: {
        embeddings: embeddingShape(graph, parameters.embedding, EMBEDDING_SPREAD),
        ...blockShapes(parameters, bounds.length + 1),
      },
      loss: (tape, weights, batch) => starLoss(tape, graph, settings, weights, batch),
      scorer: async (tape, weights, part) =>
        factorScorer(backend, (await embed(tape, graphs[part].graph, users, settings, weights)).model),
      async save(tape, weights) {
        const { model, forNewUsers } = await embed(tape, graphs.known.graph, users, settings, weights);
        const network = Object.fromEntries(Object.entries(weights).filter(([name]) => name !== 'embeddings'));
        await saveModel(backend, model, arrays);
        await saveWeights(backend, { ...network, ...forNewUsers }, arrays);
        return { intercept: model.mean, deviation: settings.deviation, levelBounds: [...bounds] };
      },
    });
  },

  load(stored) {
    const tables = new StoredFactors(stored);
    return factorModel(tables, { embed: (history) => embedNewUser(stored, tables, history) });
  },
};
