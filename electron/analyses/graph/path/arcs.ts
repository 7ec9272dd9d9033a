import type { HostCsr } from '../../../common/arrays.ts';
import type { Session } from '../../analysis.ts';
import { refuseWeights } from '../solver/weights.ts';
import type { Distances } from './parameters.ts';

export interface Arcs {
  /** Row v lists where the arcs from v lead, or where those to v come from. */
  rows(side: 'outgoing' | 'incoming'): HostCsr;
  /** A length is 1 / the value. */
  strengths: boolean;
  followsArcs: boolean;
}

/** The simple graph along which distances are measured. */
export function arcsOf(
  { dataset, views, report }: Session,
  { directed, weighted, weightsAre }: Distances,
): Arcs {
  report({ stage: 'Preparing the graph' });
  if (weighted)
    refuseWeights(dataset, (weight) => weight < 0, 'a shortest path cannot take a negative weight');
  const strengths = weighted && weightsAre === 'strengths';
  const choice = { directed, weighted, least: weighted && !strengths };
  return {
    rows: (side) => views.incomingArcs(dataset, { ...choice, reversed: side === 'outgoing' }),
    strengths,
    followsArcs: directed && dataset.record.directed !== false,
  };
}
