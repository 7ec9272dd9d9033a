import { evaluateLinks } from './evaluate.ts';
import type { Run } from './spec.ts';
import { suggestLinks } from './suggest.ts';

export const run: Run = async (context, parameters) =>
  parameters.for === undefined
    ? evaluateLinks(context, parameters)
    : suggestLinks(context, { ...parameters, vertex: parameters.for });
