import { edgeName } from '../../../electron/analyses/mining/pattern/conditions.ts';
import type { Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';

/** Quoted text, which is passed over, or the name before a dot. */
const MENTION = /"(?:[^"\\]|\\[^])*"|(?<![\p{L}\p{M}\p{N}_.])([\p{L}\p{M}\p{N}_]+)(?=\.)/gu;

/** The conditions after parts of the pattern were deleted: later edges are renumbered, and those on what is gone go too. */
export function afterDeletion(where: string[], before: Pattern, after: Pattern): string[] {
  const spell = ({ vertices, edges }: Pattern): string[] =>
    edges.map(({ from, to, ...marks }) => JSON.stringify([vertices[from]!.name, vertices[to]!.name, marks]));
  const left = spell(after);
  const names = new Map<string, string | undefined>();
  // `e.` may mean every edge, whatever became of a vertex of that name.
  for (const { name } of before.vertices)
    if (name !== 'e' && !after.vertices.some((vertex) => vertex.name === name)) names.set(name, undefined);
  let next = 0;
  spell(before).forEach((edge, at) =>
    names.set(edgeName(at), edge === left[next] ? edgeName(next++) : undefined),
  );
  return where
    .filter((text) =>
      [...text.matchAll(MENTION)].every(([, name = '']) => !names.has(name) || names.get(name)),
    )
    .map((text) => text.replace(MENTION, (whole, name?: string) => names.get(name ?? '') ?? whole));
}
