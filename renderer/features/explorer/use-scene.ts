import { computed, type ComputedRef } from 'vue';
import { vertexColumnsOf } from '../../../electron/analyses/graph/vertices/columns.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { Exploration } from '../../../electron/common/graphs/exploration.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import type { VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import type { PictureInput } from '../../../electron/common/pictures/picture.ts';
import type { Scene } from '../../../electron/common/pictures/scene.ts';
import { useQuery, type Query } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { themeName } from '../../theme.ts';
import { useMarkedColumns } from '../vertices/use-marked-columns.ts';
import type { ExplorerState } from './store.ts';

interface Drawn {
  sample: GraphSample;
  scene: Scene;
  picture: PictureInput;
  subject: string;
}

/** The picture of an exploration. The sample and its scene arrive together, so they always agree. */
export function useScene(
  dataset: () => DatasetRecord,
  state: ExplorerState,
): Query<Drawn | undefined> & { columns: ComputedRef<VertexColumnInfo[]> } {
  const [project, datasetId] = [useProject(), dataset().id];
  const marked = useMarkedColumns(dataset, () => vertexColumnsOf(dataset(), project.runs));
  const columns = computed(() => marked.value ?? []);
  // A column goes when its run is deleted.
  const columnOf = (wanted?: string): VertexColumnInfo | undefined =>
    columns.value.find(({ key }) => key === wanted);

  /** A vertex stays near its place when the sample changes around it. */
  async function place(exploration: Exploration): Promise<NonNullable<ExplorerState['placed']>> {
    const [asked, before] = [JSON.stringify([exploration, dataset().nameAttributes]), state.placed];
    if (before?.asked === asked) return before;
    const earlier = {
      codes: before?.sample.vertices.map(({ code }) => code) ?? [],
      positions: before?.positions ?? [],
    };
    return { asked, ...(await api.explorer.place({ datasetId, exploration, earlier })) };
  }

  const query = useQuery(
    () => ({
      exploration: state.isPrepared && marked.value ? state.steps.now : undefined,
      colour: columnOf(state.colour),
      size: columnOf(state.size)?.categorical ? undefined : columnOf(state.size),
      pinned: state.pinned,
      paths: state.paths,
      theme: themeName.value,
    }),
    async ({ exploration, colour, size, pinned, paths, theme }, signal) => {
      if (!exploration?.from.length) return undefined;
      const placed = await place(exploration);
      signal.throwIfAborted();
      const { sample } = placed;
      const positions = sample.vertices.flatMap(
        ({ code }, at) => pinned[code] ?? placed.positions.slice(2 * at, 2 * at + 2),
      );
      state.placed = { ...placed, positions };
      const picture: PictureInput = {
        shows: { kind: 'sample', exploration, paths, positions },
        colour: colour?.key,
        size: size?.key,
        theme,
      };
      return {
        sample,
        picture,
        scene: await api.picture.scene({ datasetId, picture }),
        subject: JSON.stringify(exploration.from),
      };
    },
  );
  return { columns, ...query };
}
