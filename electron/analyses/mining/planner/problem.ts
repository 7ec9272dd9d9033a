import type { Constraints, Link } from '../pattern/constraints.ts';
import type { Symmetry } from '../pattern/symmetry.ts';

/** Vertices of about one degree. */
export interface DegreeClass {
  degree: number;
  count: number;
}

/** What the planner knows of a graph, whose vertices are numbered by label and then by degree. */
export interface GraphFacts {
  /** Twice the number of edges. */
  entries: number;
  /** The two greatest degrees. */
  topDegrees: [number, number];
  /** In ascending order. Without a label, all the vertices. */
  degreeClasses(label: string | undefined): DegreeClass[];
  /** A range that holds every vertex with this label and at least this degree. */
  range(label: string | undefined, leastDegree: number): { low: number; high: number };
  relation(link: Link): number;
  /** The part of the edges that fit a link. */
  share(link: Link): number;
}

export interface Problem {
  constraints: Constraints;
  symmetry: Symmetry;
  facts: GraphFacts;
}

/** The first vertices of a matching order, with the constraints that break their symmetries. */
export interface Prefix {
  order: number[];
  /** For each pattern vertex, the levels whose vertices it must follow, in ascending order. */
  follows: number[][];
  /** Whether to follow is to have a lower number, and so a lower degree, or a higher one. */
  descending: boolean;
}

export function degreeIn({ links }: Constraints, vertex: number): number {
  return links[vertex]!.filter(([link]) => link?.absent === false).length;
}
