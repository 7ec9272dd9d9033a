import type { CycleSum, LocalSum, PairSum } from '../../../common/backend/counting-ops.ts';

export const starSizes = { path3: 3, star4: 4, star5: 5 } as const;

/** A motif, and also the sum that counts it. */
export type MotifKey =
  keyof typeof starSizes | 'triangle' | 'clique4' | 'clique5' | LocalSum | CycleSum | PairSum;

/** A motif's sum = `times` × its subgraphs + the subgraphs of the smaller motifs in `plus`, so many times each. */
export interface Formula {
  name: string;
  /** Pairs of digits. */
  edges: string;
  times?: number;
  plus?: Partial<Record<MotifKey, number>>;
}

/**
 * Every connected graph of three to five vertices. A sum picks the parts of a motif without checking that
 * their vertices differ, and `plus` is what the picks make when they do not (after ESCAPE: Pinar, Seshadhri
 * and Vishal, 2017).
 */
export const formulas: Record<MotifKey, Formula> = {
  path3: { name: '3-path', edges: '01 12' },
  triangle: { name: 'triangle', edges: '01 12 20' },

  star4: { name: '4-star', edges: '01 02 03' },
  path4: { name: '4-path', edges: '01 12 23', times: 2, plus: { triangle: 6 } },
  paw: { name: 'tailed triangle', edges: '01 12 20 03' },
  cycle4: { name: '4-cycle', edges: '01 12 23 30' },
  diamond: { name: 'diamond', edges: '01 02 03 12 13', times: 2 },
  clique4: { name: '4-clique', edges: '01 02 03 12 13 23' },

  star5: { name: '5-star', edges: '01 02 03 04' },
  fork: { name: 'fork', edges: '01 02 03 34', plus: { paw: 2 } },
  path5: {
    name: '5-path',
    edges: '01 12 23 34',
    times: 2,
    plus: { cycle4: 8, paw: 4, triangle: 6, star4: 6, path3: 2 },
  },
  cricket: { name: 'cricket', edges: '01 12 20 03 04' },
  bull: { name: 'bull', edges: '01 12 20 03 14', times: 2, plus: { diamond: 4 } },
  tadpole: {
    name: 'long-tailed triangle',
    edges: '01 12 20 03 34',
    plus: { diamond: 4, paw: 2, triangle: 6 },
  },
  banner: { name: 'tailed 4-cycle', edges: '01 12 23 30 04', times: 2, plus: { diamond: 4 } },
  cycle5: { name: '5-cycle', edges: '01 12 23 34 40', times: 2, plus: { paw: 2, triangle: 6 } },
  dart: { name: 'dart', edges: '01 02 03 12 13 04' },
  bowtie: { name: 'bowtie', edges: '01 12 20 03 34 40', times: 2, plus: { diamond: 4 } },
  kite: { name: 'kite', edges: '01 02 03 12 13 24', plus: { clique4: 12 } },
  house: { name: 'house', edges: '01 12 23 30 04 14', plus: { diamond: 4 } },
  biclique: { name: '2-by-3 biclique', edges: '02 03 04 12 13 14', times: 3 },
  book: { name: 'book', edges: '01 02 03 04 12 13 14', times: 6 },
  tailedClique: { name: 'tailed 4-clique', edges: '01 02 03 12 13 23 04', times: 6 },
  gem: { name: 'gem', edges: '01 02 03 04 12 23 34', plus: { clique4: 12 } },
  bicliqueWithEdge: { name: 'biclique with a chord', edges: '02 03 04 12 13 14 23', times: 2 },
  hattedClique: { name: 'roofed 4-clique', edges: '01 02 03 12 13 23 04 14', times: 2 },
  wheel: { name: 'wheel', edges: '01 02 03 04 12 23 34 41', times: 2 },
  almostClique: { name: '5-clique less an edge', edges: '01 02 03 04 12 13 14 23 24', times: 3 },
  clique5: { name: '5-clique', edges: '01 02 03 04 12 13 14 23 24 34' },
};
