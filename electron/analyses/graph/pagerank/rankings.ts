import { z } from 'zod';

/** `name` is there when the graph has display names. */
export const score = z.object({ id: z.string(), name: z.string().optional(), score: z.number() });
export type VertexScore = z.infer<typeof score>;

interface Rankings {
  startVertices?: Omit<VertexScore, 'score'>[];
  scores: VertexScore[];
  rankings?: (VertexScore & { from: string })[];
}

/** The ids that each ranking of a run starts again from. An empty list stands for every vertex. */
export function personalisationsOf(parameters: { from?: string[]; separately?: boolean }): string[][] {
  const ids = [...new Set(parameters.from)];
  return parameters.separately ? ids.map((id) => [id]) : [ids];
}

/** Gives the name to show for each id that a run started from. */
export function startNames(result: Rankings): (id: string) => string {
  const names = new Map(result.startVertices?.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

/** The top of each ranking. `from` names its start, if there is a ranking for each. */
export function rankingsOf(result: Rankings): { from?: string; scores: VertexScore[] }[] {
  const { scores, rankings } = result;
  if (!rankings) return [{ scores }];
  const nameOf = startNames(result);
  return [...new Set(rankings.map(({ from }) => from))].map((id) => ({
    from: nameOf(id),
    scores: rankings.filter(({ from }) => from === id),
  }));
}
