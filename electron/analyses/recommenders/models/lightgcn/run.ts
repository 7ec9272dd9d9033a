import { factorScorer, LEAST_SIGNAL } from '../../factors/factor-scorer.ts';
import { saveModel } from '../../factors/model-arrays.ts';
import { factorModel, StoredFactors } from '../../factors/stored-factors.ts';
import type { ModelCode } from '../../learner.ts';
import type { Tape } from '../../networks/autograd/tape.ts';
import { saveWeights, type Weights } from '../../networks/autograd/weights.ts';
import { embeddingShape } from '../../networks/graph/message-graph.ts';
import { openGraphs } from '../../networks/graph/open-graph.ts';
import { networkLearner } from '../../networks/learner.ts';
import { countingTo } from '../../small-matrix.ts';
import type { KnownPart } from '../../split/views.ts';
import { embed, type Embedded } from './embed.ts';
import { lightLoss } from './loss.ts';
import { explainMessages, spreadToNewUser } from './messages.ts';
import type { ModelParameters } from './spec.ts';

const EMBEDDING_SPREAD = 0.1;

export const code: ModelCode<ModelParameters> = {
  async train(context, split, parameters) {
    const { backend, arrays } = context;
    const graphs = await openGraphs(context, split, {
      ...parameters,
      aggregator: 'sum',
      bounds: new Float32Array(),
    });
    const { table, graph } = graphs.train;
    const itemCounts = table.itemCounts.read();
    const interactions = {
      table,
      graph,
      candidates: countingTo(itemCounts.length).filter((item) => itemCounts[item]),
    };
    const embedded = (tape: Tape, weights: Weights, part: KnownPart): Promise<Embedded> =>
      embed(tape, graphs[part].graph, split.train.rows, parameters.layers, weights.embeddings!);

    return networkLearner(context, parameters, {
      table,
      shapes: { embeddings: embeddingShape(graph, parameters.factors, EMBEDDING_SPREAD) },
      loss: (tape, weights, batch) => lightLoss(tape, interactions, parameters, weights.embeddings!, batch),
      showsLoss: true,
      scorer: async (...state) => factorScorer(backend, (await embedded(...state)).model, LEAST_SIGNAL),
      async save(tape, weights) {
        const { model, messages } = await embedded(tape, weights, 'known');
        await saveModel(backend, model, arrays);
        await saveWeights(backend, { 'item-messages': await messages() }, arrays);
        return {};
      },
    });
  },

  load(stored) {
    const tables = new StoredFactors(stored);
    return factorModel(tables, {
      leastSignal: LEAST_SIGNAL,
      embed: (history) => spreadToNewUser(tables, history),
      explain: (user) => explainMessages(tables, user),
    });
  },
};
