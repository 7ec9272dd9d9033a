// A user's vector is a share of their own embedding, plus a message from each of their items. So a score splits
// exactly into one term for each item, and a new user, who has no embedding, is the messages alone.
import { directoryOf } from '../../questions/directory.ts';
import { dot, explanationOf, type Explainer } from '../../least-squares/explain.ts';
import type { Embedding, TrainedModel, UserRow } from '../../questions/trained-model.ts';

async function messagesTo(model: TrainedModel, { items }: UserRow, isNew: boolean): Promise<Float32Array[]> {
  const stored = model.arrays.open('item-messages', 'float32');
  const counts = await model.counts('items');
  return Array.from(items, (item) => {
    const weight = 1 / Math.sqrt(items.length * (counts[item]! + Number(isNew)));
    return stored.read(item * model.factors, model.factors).map((value) => weight * value);
  });
}

export async function spreadToNewUser(model: TrainedModel, rated: UserRow): Promise<Embedding> {
  const factors = new Float32Array(model.factors);
  for (const message of await messagesTo(model, rated, true))
    message.forEach((value, at) => (factors[at]! += value));
  return { factors, bias: 0 };
}

export async function explainMessages(
  model: TrainedModel,
  rated: UserRow,
  isNew: boolean,
): Promise<Explainer> {
  const messages = await messagesTo(model, rated, isNew);
  const directory = await directoryOf(model.session, 'items');
  return ({ item, score }) => {
    const { factors } = model.embedding('items', item);
    return explanationOf(
      directory,
      rated,
      messages.map((message) => dot(message, factors)),
      0,
      score,
    );
  };
}
