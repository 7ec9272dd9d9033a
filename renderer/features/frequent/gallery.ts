import { reactive } from 'vue';
import {
  patternOf,
  type FrequentPattern,
} from '../../../electron/analyses/mining/frequent/labelled-shape.ts';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { hasEdgeLabels, type Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useKept } from '../../stores/kept.ts';

export interface GalleryView {
  /** A pattern must have all of these. */
  labels: string[];
  edges: number | null;
  order: 'support' | 'size';
  showing: 'gallery' | 'chart';
  page: number;
}

/** Those of its vertices and of its edges. */
export function labelsOf({ labels, edges }: FrequentPattern): string[] {
  return edges[0]![2] === undefined ? labels : [...labels, ...edges.map(([, , label]) => label!)];
}

/** `patterns` are by falling support, which also breaks ties of size. */
export function selectPatterns(
  patterns: FrequentPattern[],
  { labels, edges, order }: GalleryView,
): FrequentPattern[] {
  const kept = patterns.filter(
    (found) =>
      (edges === null || found.edges.length === edges) &&
      labels.every((label) => labelsOf(found).includes(label)),
  );
  return order === 'size' ? kept.sort((a, b) => b.edges.length - a.edges.length) : kept;
}

export const PICTURES = {
  small: { width: 124, height: 84 },
  medium: { width: 204, height: 104 },
  large: { width: 264, height: 168 },
};

/** One size for all the pictures, with room for the busiest. */
export function pictureFor(patterns: Pattern[]): { width: number; height: number } {
  if (patterns.some((pattern) => hasEdgeLabels(pattern) || pattern.vertices.length > 10))
    return PICTURES.large;
  const isBusy = ({ vertices }: Pattern): boolean =>
    vertices.length > 6 || vertices.some(({ label = '' }) => label.length > 4);
  return patterns.some(isBusy) ? PICTURES.medium : PICTURES.small;
}

export function queryFor(found: FrequentPattern, { parameters }: RunRecord): MatchQuery {
  return {
    pattern: printPattern(patternOf(found)),
    induced: false,
    label: parameters.label as string | undefined,
    edgeLabel: parameters.edgeLabel as string | undefined,
  };
}

/** Each run's gallery stays as it was left, so that a look at one pattern's matches loses nothing. */
export function galleryOf(runId: string): GalleryView {
  const first: GalleryView = { labels: [], edges: null, order: 'support', showing: 'gallery', page: 1 };
  return useKept().keep(`gallery/${runId}`, () => reactive(first));
}
