// A user's vector is a share of their own embedding, plus a message from each of their items. So a score splits
// exactly into one term for each item, and a new user, who has no embedding, is the messages alone.
import type { StoredFactors } from '../../factors/stored-factors.ts';
import { dot } from '../../factors/vectors.ts';
import { rowOf, type Embedding, type Explainer, type History, type UserRow } from '../../model.ts';

async function messagesTo(
  { stored, factors }: StoredFactors,
  { items }: UserRow,
  isNew: boolean,
): Promise<Float32Array[]> {
  const messages = stored.arrays.open('item-messages', 'float32');
  const counts = await stored.counts('items');
  return Array.from(items, (item) => {
    const weight = 1 / Math.sqrt(items.length * (counts[item]! + Number(isNew)));
    return messages.read(item * factors, factors).map((value) => weight * value);
  });
}

export async function spreadToNewUser(tables: StoredFactors, history: History): Promise<Embedding> {
  const factors = new Float32Array(tables.factors);
  for (const message of await messagesTo(tables, history, true))
    message.forEach((value, at) => (factors[at]! += value));
  return { factors, bias: 0 };
}

export async function explainMessages(tables: StoredFactors, user: number | History): Promise<Explainer> {
  const history = typeof user === 'number' ? rowOf(tables.stored.trainingRatings(), user) : user;
  const messages = await messagesTo(tables, history, history === user);
  return {
    history,
    partsOf(item) {
      const { factors } = tables.embedding('items', item);
      return { base: 0, contributions: messages.map((message) => dot(message, factors)) };
    },
  };
}
