import { computed, type ComputedRef, type Ref } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { Failure } from '../../../electron/common/errors.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import { formatCell, type CellValue } from '../../../electron/common/conditions/columns.ts';
import { vertexColumnsOf } from '../../../electron/analyses/graph/vertices/columns.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import type { Legend } from '../../components/ColourLegend.vue';
import { useCategories } from '../../components/use-categories.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { palette } from '../../theme.ts';
import { useMarkedColumns } from '../vertices/use-marked-columns.ts';
import { colourAmounts, colourEdges, colourLabels, radiiOf } from './looks.ts';
import type { Scene } from './scene.ts';
import type { ExplorerState } from './store.ts';

interface SceneQuery {
  columns: ComputedRef<VertexColumnInfo[]>;
  scene: ComputedRef<(Scene & { legends: Legend[] }) | undefined>;
  failure: Ref<Failure | undefined>;
  loading: Ref<boolean>;
}

/** The picture of an exploration. The sample and its values arrive together, so they always agree. */
export function useScene(dataset: () => DatasetRecord, state: ExplorerState): SceneQuery {
  const project = useProject();
  const marked = useMarkedColumns(dataset, () => vertexColumnsOf(dataset(), project.runs));
  const columns = computed(() => marked.value ?? []);
  const edgeCategories = useCategories(dataset, 'rows');
  // A column goes when its run is deleted.
  const columnOf = (wanted?: string): VertexColumnInfo | undefined =>
    columns.value.find(({ key }) => key === wanted);
  let last: { asked: string; sample: GraphSample } | undefined;

  const { answer, failure, loading } = useQuery(
    () => ({
      exploration: state.isPrepared && marked.value ? state.steps.now : undefined,
      colour: columnOf(state.colour),
      size: columnOf(state.size)?.categorical ? undefined : columnOf(state.size),
    }),
    async ({ exploration, colour, size }) => {
      if (!exploration?.from.length) return undefined;
      const [datasetId, asked] = [dataset().id, JSON.stringify(exploration)];
      const sample =
        last?.asked === asked ? last.sample : await api.explorer.sample({ datasetId, exploration });
      last = { asked, sample };
      const codes = sample.vertices.map(({ code }) => code);
      const read = async (column?: VertexColumnInfo): Promise<CellValue[] | undefined> =>
        column && api.explorer.values({ datasetId, key: column.key, codes });
      const { edgeLabel } = exploration;
      return {
        sample,
        edgeLabel,
        colour,
        size,
        colourValues: await read(colour),
        sizeValues: await read(size),
      };
    },
  );

  const scene = computed(() => {
    if (!answer.value) return undefined;
    const { sample, edgeLabel, colour, size, colourValues, sizeValues } = answer.value;
    const values = colourValues ?? sample.vertices.map(({ hop }) => hop);
    const { colours, legend } =
      colour && !colour.categorical
        ? colourAmounts(values, palette.value, (value) => formatCell(value, colour))
        : colourLabels(values, palette.value);
    const edges = colourEdges(sample, palette.value, edgeCategories.value?.has(edgeLabel ?? ''));
    const { radii, range } = radiiOf(sizeValues ?? sample.vertices.map(() => null), (value) =>
      formatCell(value, size!),
    );
    const legends: Legend[] = [
      { title: colour?.title ?? 'Hops', swatches: legend },
      { title: `Edge ${edgeLabel}`, swatches: edges.legend, ofLines: true },
      { title: `Size: ${size?.title}`, swatches: [], range },
    ].filter((one) => one.swatches.length > 0 || one.range);
    return {
      sample,
      colours,
      radii,
      edgeColours: edges.colours,
      isDirected: dataset().directed !== false,
      legends,
    };
  });
  return { columns, scene, failure, loading };
}
