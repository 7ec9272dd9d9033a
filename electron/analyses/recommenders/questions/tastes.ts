import { lightGcn } from '../models/lightgcn/spec.ts';
import { starGcn } from '../models/star-gcn/spec.ts';
import { explainMessages, spreadToNewUser } from '../models/lightgcn/questions.ts';
import { embedNewUser } from '../models/star-gcn/new-user.ts';
import { explainer, type Explainer } from '../least-squares/explain.ts';
import { foldIn } from '../least-squares/fold-in.ts';
import { rowOf, type Embedding, type TrainedModel, type UserRow } from './trained-model.ts';

/** One user's vector. */
export interface Taste {
  embedding: Embedding;
  /** Absent when the model's scores are no sum over the user's items. */
  explainer?(): Promise<Explainer>;
}

export function tasteOfUser(model: TrainedModel, user: number): Taste {
  const embedding = model.embedding('users', user);
  const rated = (): UserRow => rowOf(model.trainingRatings(), user);
  if (model.run.analysis === starGcn.name) return { embedding };
  if (model.run.analysis === lightGcn.name)
    return { embedding, explainer: () => explainMessages(model, rated(), false) };
  return { embedding, explainer: () => explainer(model, rated(), embedding.bias) };
}

/** `rated` holds only items that the run trained. */
export async function tasteOfNewUser(model: TrainedModel, rated: Required<UserRow>): Promise<Taste> {
  if (model.run.analysis === starGcn.name) return { embedding: await embedNewUser(model, rated) };
  if (model.run.analysis === lightGcn.name)
    return {
      embedding: await spreadToNewUser(model, rated),
      explainer: () => explainMessages(model, rated, true),
    };
  const embedding = await foldIn(model, rated);
  return { embedding, explainer: () => explainer(model, rated, embedding.bias) };
}
