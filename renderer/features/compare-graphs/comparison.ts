// Which runs a comparison needs, which of those the project has already, and what they add up to.
import { motifsOf } from '../../../electron/analyses/mining/motifs/motif.ts';
import type { GraphComparison } from '../../../electron/analyses/mining/comparison-charts.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import {
  SMALLEST_CLIQUE,
  hasEdgeLabels,
  hasVertexLabels,
  patternOfEdges,
} from '../../../electron/analyses/mining/pattern/pattern.ts';
import { describeAsked } from '../../../electron/analyses/mining/pattern/conditions.ts';
import { constraintsOf, linksKey } from '../../../electron/analyses/mining/pattern/constraints.ts';
import { defaultLabelAttribute } from '../../../electron/common/datasets/label-attributes.ts';
import { parsePattern, PatternError } from '../../../electron/analyses/mining/pattern/parse.ts';
import { presets } from '../../../electron/analyses/mining/pattern/presets.ts';
import { Symmetry } from '../../../electron/analyses/mining/pattern/symmetry.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import { readPattern } from '../patterns/sketch.ts';

export type Graph = DatasetRecord & { kind: 'graph' };
type Parameters = RunRecord['parameters'];

/** Holds the choices for every analysis, so that a look at another loses none. */
export interface Question {
  analysis: 'motifs' | 'cliques' | 'match';
  motifSize: number;
  /** Null for every size. */
  largestClique: number | null;
  /** Each can be matched. */
  patterns: string[];
  induced: boolean;
  /** The attributes to read labels from, in place of each graph's own. */
  label?: string;
  edgeLabel?: string;
}

export interface Need {
  parameters: Parameters;
  /** The best that the project has: a finished run, or else one under way, or else the last attempt. */
  run?: RunRecord;
}

/** The same for queries that must give the same count, however their patterns are spelt. */
function meaningOf(
  { pattern: text, induced, label, edgeLabel, anchor, ...asked }: Parameters,
  graph: Graph,
): string | undefined {
  const pattern = readPattern(String(text));
  if (pattern instanceof PatternError) return undefined;
  const constraints = constraintsOf(pattern, induced === true);
  const order = new Symmetry(constraints).canonicalOrder();
  return JSON.stringify([
    order.map((a) => [constraints.labels[a], order.map((b) => linksKey(constraints.links[a]![b]!))]),
    hasVertexLabels(pattern) && (label ?? defaultLabelAttribute(graph, 'vertices')),
    hasEdgeLabels(pattern) && (edgeLabel ?? defaultLabelAttribute(graph, 'rows')),
    anchor,
    describeAsked(asked),
  ]);
}

/** Records never change, and every change to the project looks through them again. */
const meanings = new WeakMap<RunRecord, string | undefined>();

function meaningOfRun(run: RunRecord, graph: Graph): string | undefined {
  if (!meanings.has(run)) meanings.set(run, meaningOf(run.parameters, graph));
  return meanings.get(run);
}

/** `runs` are the graph's, oldest first. */
export function needsOf(question: Question, graph: Graph, runs: RunRecord[]): Need[] {
  const need = (parameters: Parameters, answers: (run: RunRecord) => boolean): Need => {
    const fitting = runs.filter((run) => run.analysis === question.analysis && answers(run));
    const run =
      fitting.findLast(({ status }) => status === 'done') ?? fitting.findLast(isActive) ?? fitting.at(-1);
    return { parameters, run };
  };
  const { analysis, motifSize: size, largestClique, induced, label, edgeLabel } = question;
  if (analysis === 'motifs') return [need({ size }, ({ parameters }) => parameters.size === size)];
  if (analysis === 'cliques') {
    const wanted = largestClique ?? Infinity;
    // A run that goes further will do once it is done, but it may never be.
    const answers = ({ parameters, status }: RunRecord): boolean => {
      const reach = (parameters.maxSize as number | undefined) ?? Infinity;
      return parameters.size === undefined && (status === 'done' ? reach >= wanted : reach === wanted);
    };
    return [need({ maxSize: largestClique ?? undefined }, answers)];
  }
  return question.patterns.map((text) => {
    const pattern = parsePattern(text);
    const parameters = {
      pattern: text,
      induced,
      ...(hasVertexLabels(pattern) && { label }),
      ...(hasEdgeLabels(pattern) && { edgeLabel }),
    };
    const meaning = meaningOf(parameters, graph);
    return need(parameters, (run) => !run.parameters.approximate && meaningOfRun(run, graph) === meaning);
  });
}

export function patternTitle(text: string): string {
  return presets.find((preset) => preset.text === text)?.title ?? text;
}

/** Of the graphs whose runs are all done. Undefined while there is none. */
export function compare(
  question: Question,
  rows: { graph: Graph; needs: Need[] }[],
): GraphComparison | undefined {
  const ready = rows
    .filter(({ needs }) => needs.length > 0 && needs.every(({ run }) => run?.status === 'done'))
    .map(({ graph, needs }) => ({ graph, runs: needs.map(({ run }) => run!) }));
  if (ready.length === 0) return undefined;
  const graphs = (countsOf: (runs: RunRecord[]) => string[]): GraphComparison['graphs'] =>
    ready.map(({ graph, runs }) => ({
      name: graph.name,
      edges: graph.summary.edges,
      counts: countsOf(runs),
    }));

  if (question.analysis === 'motifs') {
    return {
      title: `Motifs of ${question.motifSize} vertices, by graph`,
      noun: 'Motif',
      shapes: motifsOf(ready[0]!.runs[0]!).map(({ name, edges }) => ({
        name,
        pattern: patternOfEdges(edges),
      })),
      graphs: graphs(([run]) => motifsOf(run!).map(({ count }) => count)),
    };
  }
  if (question.analysis === 'match') {
    return {
      title: `${question.induced ? 'Induced patterns' : 'Patterns'}, by graph`,
      noun: 'Pattern',
      shapes: question.patterns.map((text) => ({ name: patternTitle(text), pattern: parsePattern(text) })),
      graphs: graphs((runs) => runs.map(({ result }) => result!.subgraphs as string)),
    };
  }
  const found = ready.map(({ runs }) =>
    Number(
      Object.entries(runs[0]!.result!.counts as object).findLast(([, count]) => count !== '0')?.[0] ??
        SMALLEST_CLIQUE,
    ),
  );
  const largest = Math.min(question.largestClique ?? Infinity, Math.max(...found));
  const sizes = Array.from({ length: largest - SMALLEST_CLIQUE + 1 }, (_, at) =>
    String(SMALLEST_CLIQUE + at),
  );
  return {
    title: 'Cliques, by graph',
    noun: 'Vertices in the clique',
    shapes: sizes.map((name) => ({ name })),
    graphs: graphs(([run]) =>
      sizes.map((size) => (run!.result!.counts as Record<string, string>)[size] ?? '0'),
    ),
  };
}

/** The part of a question that asks what this run did. Undefined if other graphs cannot be asked that. */
export function questionOf({ analysis, parameters }: RunRecord): Partial<Question> | undefined {
  if (analysis === 'motifs') return { analysis, motifSize: parameters.size as number };
  if (analysis === 'cliques')
    return { analysis, largestClique: (parameters.maxSize ?? parameters.size ?? null) as number | null };
  if (
    analysis !== 'match' ||
    parameters.anchor !== undefined ||
    describeAsked(parameters).length > 0 ||
    readPattern(String(parameters.pattern)) instanceof PatternError
  )
    return undefined;
  const { pattern, induced, label, edgeLabel } = parameters as Pick<
    Question,
    'induced' | 'label' | 'edgeLabel'
  > & { pattern: string };
  return { analysis, patterns: [pattern], induced, label, edgeLabel };
}
