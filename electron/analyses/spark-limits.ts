// What Spark cannot be asked for. The form, the command and the queue all refuse by these rules.
import { als, implicitAls } from './recommenders/models/als/spec.ts';
import { cliques, motifs } from './mining/cliques/spec.ts';
import type { Descriptor } from '../common/parameters/descriptor.ts';
import { defaultsOf, fieldsOf } from '../common/parameters/fields.ts';
import { match } from './mining/match/spec.ts';
import { parsePattern } from './mining/pattern/parse.ts';
import { hasEdgeLabels, hasVertexLabels, MAX_PLAIN_VERTICES } from './mining/pattern/pattern.ts';

type Values = Record<string, unknown>;

export interface SparkObstacle {
  message: string;
  /** Parameters that remove it. An undefined value clears its parameter. */
  remedy?: Values;
}

export const sparkAnalyses: readonly Descriptor[] = [als, implicitAls, cliques, motifs, match];

const SUGGESTED_CLIQUE = 4;

type Rule = [applies: unknown, message: string, remedy?: Values];

function alsRules(given: Values, defaults: Values, onLocation: boolean): Rule[] {
  return [
    [given.biases, "MLlib's model has no biases.", { biases: false }],
    [given.lambda === 0, "MLlib's solver needs a λ above 0.", { lambda: undefined }],
    [
      (given.ridgeExponent ?? 1) !== 1,
      "MLlib weights λ by each row's ratings, with no exponent.",
      { ridgeExponent: undefined },
    ],
    [
      onLocation && given.includeSeen,
      'The lists of a location always leave out the seen items.',
      { includeSeen: false },
    ],
    [
      given.earlyStopping,
      'MLlib shows no model before its last iteration, so it cannot stop early.',
      { earlyStopping: false },
    ],
    [
      given.startFrom ?? given.startFactors,
      'MLlib always starts from random factors of its own.',
      { startFrom: undefined, startFactors: undefined },
    ],
    [
      given.solver === 'cg' && given.cgSteps !== defaults.cgSteps,
      'MLlib solves exactly, and takes no solver steps.',
      { solver: 'exact' },
    ],
    [
      onLocation && given.split !== 'random' && given.split !== 'folds',
      'A location can be split only at random or into folds.',
      { split: 'random' },
    ],
  ];
}

function countingRules(given: Values, analysis: string, onLocation: boolean): Rule[] {
  const pattern = analysis === match.name ? parsePattern(String(given.pattern)) : undefined;
  return [
    [
      analysis === cliques.name && Number(given.size ?? given.maxSize ?? Infinity) > MAX_PLAIN_VERTICES,
      `Spark joins once for each vertex of a clique, so it needs a size of at most ${MAX_PLAIN_VERTICES}.`,
      { size: undefined, maxSize: SUGGESTED_CLIQUE },
    ],
    [given.randomGraphs, 'Spark makes no random graphs.', { randomGraphs: undefined }],
    [given.participation, 'Spark counts the total, and not each vertex.', { participation: false }],
    [
      onLocation && given.anchor !== undefined,
      'A location cannot be searched through one vertex.',
      { anchor: undefined },
    ],
    [
      onLocation &&
        pattern &&
        (hasVertexLabels(pattern) || hasEdgeLabels(pattern) || (given.label ?? given.edgeLabel)),
      'A location is read as a list of edges, which has no labels.',
    ],
  ];
}

/** `parameters` must be valid for the analysis. Those left out have their defaults. */
export function sparkObstacles(
  descriptor: Descriptor,
  parameters: Values,
  onLocation: boolean,
): SparkObstacle[] {
  if (!sparkAnalyses.includes(descriptor)) {
    const titles = sparkAnalyses.map(({ title }) => title).join(', ');
    return [{ message: `${descriptor.title} does not run on Spark. These do: ${titles}.` }];
  }
  const defaults = defaultsOf(fieldsOf(descriptor));
  const given = { ...defaults, ...parameters };
  const rules =
    descriptor.datasetKind === 'ratings'
      ? alsRules(given, defaults, onLocation)
      : countingRules(given, descriptor.name, onLocation);
  return rules.filter(([applies]) => applies).map(([, message, remedy]) => ({ message, remedy }));
}

export function onlySparkReads(name: string): string {
  return `${name} is a location on a cluster, which only the Spark backend reads.`;
}
