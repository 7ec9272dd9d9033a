// What a picture shows unless the user chooses. It reads only records, so the window and the command agree.
import type { GraphRecord } from '../../../common/dataset.ts';
import { isTooLargeToDraw, type PictureInput } from '../../../common/pictures/picture.ts';
import type { RunRecord } from '../../../common/run.ts';
import { columnsOfRun, vertexColumnsOf } from '../vertices/columns.ts';

/** The finished runs on this graph that give positions, oldest first. */
export function layoutsOf(dataset: GraphRecord, runs: readonly RunRecord[]): RunRecord[] {
  return runs.filter((run) => run.datasetId === dataset.id && columnsOfRun(run).some(({ axis }) => axis));
}

/** The key of the latest communities' column. */
export function communityColumn(dataset: GraphRecord, runs: readonly RunRecord[]): string | undefined {
  const found = runs.filter(({ analysis }) => analysis === 'communities');
  return vertexColumnsOf(dataset, found).findLast(({ runId, categorical }) => runId && categorical)?.key;
}

/** Every vertex in the latest layout, coloured by community and sized by degree; or if they are too many, the communities. */
export function usualPicture(dataset: GraphRecord, runs: readonly RunRecord[]): PictureInput {
  const colour = communityColumn(dataset, runs);
  if (colour && isTooLargeToDraw(dataset.summary)) return { shows: { kind: 'groups' }, colour };
  return {
    shows: { kind: 'vertices', layoutId: layoutsOf(dataset, runs).at(-1)?.id },
    colour,
    size: 'degree',
  };
}
