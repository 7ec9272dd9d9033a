import type { ModelCode } from '../../learner.ts';
import { alsLearner } from '../../least-squares/learner.ts';
import { leastSquaresModel } from '../../least-squares/load.ts';
import { ratingRidge } from '../../least-squares/ridge.ts';
import type { ModelParameters } from './spec.ts';

export const code: ModelCode<ModelParameters> = {
  train: (context, split, parameters) =>
    alsLearner(context, split, parameters, ratingRidge(parameters, split.profile)),
  load: (stored) => leastSquaresModel(stored),
};
