// The validation rows, as a search puts them to every model. A model's answers are kept, so that blends can be tried
// without the models.
import type { UserFigures } from '../evaluate/user-figures.ts';
import type { Scale } from '../blend/recipe.ts';
import type { Scorer } from '../model.ts';

/** A prediction for each validation rating, or the head of each validation user's list. */
export interface Answers {
  scores: Float32Array;
  items?: Int32Array;
}

/** The blends of some models' answers. Weights go beside the models. */
export interface Mixer {
  lossOf(weights: number[]): number;
  answersOf(weights: number[]): Answers;
}

export interface Exam {
  metric: 'rmse' | 'ndcg';
  users: number;
  /** A smaller share of the loss is not worth a try, or a part of a blend. */
  leastGain: number;
  /** A model that is this share of the loss behind after one try, or half as much after two, will not catch up. */
  farBehind: number;
  answer(scorer: Scorer): Promise<Answers>;
  /** What tuning wants low. */
  lossOf(answers: Answers): number;
  figuresOf(answers: Answers): Promise<UserFigures>;
  mixerOf(models: { answers: Answers; scale: Scale }[]): Mixer;
  /** How many times its answers' work it takes to test a model, or a part of a blend. */
  testWork(isBlend: boolean): number;
}
