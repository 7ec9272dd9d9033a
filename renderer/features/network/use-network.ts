// What the Network tab shows, from its state and the project's runs, and the runs that it starts.
import { computed, onMounted, onUnmounted, ref } from 'vue';
import { communityColumn, layoutsOf } from '../../../electron/analyses/graph/pictures/defaults.ts';
import { columnsOfRun, vertexColumnsOf } from '../../../electron/analyses/graph/vertices/columns.ts';
import { findColumn } from '../../../electron/common/conditions/columns.ts';
import { describeCondition, printCondition } from '../../../electron/common/conditions/grammar.ts';
import type { GraphRecord } from '../../../electron/common/dataset.ts';
import type { VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { isTooLargeToDraw, type PictureInput } from '../../../electron/common/pictures/picture.ts';
import type { Scene } from '../../../electron/common/pictures/scene.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import { graphics } from '../../components/graph/webgl.ts';
import { useQuery } from '../../components/use-query.ts';
import { reportError } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { themeName } from '../../theme.ts';
import { useMarkedColumns } from '../vertices/use-marked-columns.ts';
import { sketchScene } from './sketch.ts';
import { networkOf } from './store.ts';

/** Someone who only passes over the tab with the arrow keys starts nothing. */
const START_AFTER_MS = 400;
/** A frame of this many takes software about a second. */
const MOST_EDGES_IN_SOFTWARE = 100_000;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- It is the sum of its parts' types.
export function useNetwork(dataset: () => GraphRecord, fixedLayout: () => RunRecord | undefined) {
  const [project, runs, datasetId] = [useProject(), useRuns(), dataset().id];
  const state = networkOf(datasetId);
  const own = computed(() => project.runsOf(datasetId));
  const marked = useMarkedColumns(dataset, () => vertexColumnsOf(dataset(), own.value));
  const columns = computed(() => marked.value ?? []);

  // A column goes when its run is deleted, and the usual one takes its place.
  const chosen = (key: string | null | undefined, usual?: string): VertexColumnInfo | undefined =>
    key === null
      ? undefined
      : [key, usual].map((one) => columns.value.find((column) => column.key === one)).find(Boolean);
  const colour = computed(() => chosen(state.colour, communityColumn(dataset(), own.value)));
  const size = computed(() => chosen(state.size, 'degree'));
  const where = computed(() => state.where.filter((text) => describeCondition(text, columns.value)));
  const opened = computed(() =>
    state.opened && describeCondition(state.opened.condition, columns.value) ? state.opened : undefined,
  );
  const shows = computed(() => {
    const usual = isTooLargeToDraw(dataset().summary) && !fixedLayout() ? 'groups' : 'vertices';
    return colour.value?.categorical === false || state.colour === null ? 'vertices' : (state.shows ?? usual);
  });

  const layout = computed(() => fixedLayout() ?? layoutsOf(dataset(), own.value).at(-1));
  /** The run that the picture waits for, or that failed to give it. */
  const awaited = computed(() => {
    if (fixedLayout()) return fixedLayout()!.status === 'done' ? undefined : fixedLayout();
    const started = (state.started ?? []).flatMap((id) => project.run(id) ?? []);
    return (
      started.find(isActive) ??
      (picture.value
        ? undefined
        : (own.value.find((run) => run.analysis === 'layout' && isActive(run)) ??
          started.find(({ status }) => status !== 'done')))
    );
  });

  const picture = computed((): PictureInput | undefined => {
    if (!marked.value) return undefined;
    const looks = {
      where: [...where.value, ...(opened.value ? [opened.value.condition] : [])],
      colour: colour.value?.key,
      size: size.value?.categorical ? undefined : size.value?.key,
      theme: themeName.value,
    };
    if (opened.value) return { ...looks, shows: { kind: 'vertices' } };
    if (shows.value === 'groups')
      return colour.value?.categorical ? { ...looks, shows: { kind: 'groups' } } : undefined;
    return layout.value?.status === 'done'
      ? { ...looks, shows: { kind: 'vertices', layoutId: layout.value.id } }
      : undefined;
  });

  const { answer, failure, loading } = useQuery(
    () => [picture.value, colour.value?.categorical] as const,
    async ([asked], signal) => {
      if (!asked) return undefined;
      const mostEdges = graphics() === 'hardware' ? undefined : MOST_EDGES_IN_SOFTWARE;
      const scene = await api.picture.scene({ datasetId, picture: asked, mostEdges }, { signal });
      if (scene.ends.length / 2 === mostEdges && scene.notice)
        scene.notice += ' Only a GPU or a saved picture shows more.';
      return { scene, picture: asked, subject: JSON.stringify([asked.shows, asked.where]) };
    },
  );

  const live = computed(() => (runs.live?.runId === awaited.value?.id ? runs.live : undefined));
  const sketch = computed<{ scene: Scene; subject: string } | undefined>((before) => {
    const now = live.value?.progress?.sketch;
    if (now) return { scene: sketchScene(now), subject: 'sketch' };
    // The last sketch stays until the finished picture arrives.
    const isComing = picture.value ? !failure.value : awaited.value?.status === 'running';
    return isComing && !answer.value ? before : undefined;
  });
  const drawn = computed(() => {
    if (sketch.value || !answer.value) return sketch.value;
    const { picture: asked, scene } = answer.value;
    return scene.codes.length > 0
      ? { ...answer.value, picture: { ...asked, labels: state.hasNames ? undefined : 0 } }
      : undefined;
  });

  async function start(analysis: string, parameters = {}): Promise<string> {
    const [id] = await runs.start(datasetId, analysis, [parameters]);
    state.started = [
      ...(state.started ?? []).filter((one) => project.run(one) && isActive(project.run(one)!)),
      id!,
    ];
    return id!;
  }

  /** Starts whatever the picture still lacks. */
  async function draw(): Promise<void> {
    const lacks = (analysis: string): boolean =>
      !own.value.some((run) => run.analysis === analysis && (run.status === 'done' || isActive(run)));
    const needsLayout = shows.value === 'vertices';
    if (lacks('communities')) await start('communities');
    if (needsLayout && lacks('layout')) await start('layout');
  }

  async function sizeByBrokers(): Promise<void> {
    const known = findColumn(
      columns.value.filter(({ runId }) => runId),
      'Betweenness',
    );
    const [column] = known
      ? [known]
      : columnsOfRun(await api.runs.ended({ id: await start('centrality', { measure: 'betweenness' }) }));
    if (column) [state.size, state.hasNames] = [column.key, true];
  }

  /** Lays out on its own the group of the colour that this vertex is in. */
  async function openGroupOf(code: number): Promise<void> {
    const column = colour.value;
    if (!column?.categorical) return;
    const [value = null] = await api.explorer.values({ datasetId, key: column.key, codes: [code] });
    if (value === null) return;
    const condition = printCondition({ column, test: '=', values: [String(value)] }, ({ key }) => `#${key}`);
    state.opened = { condition, title: `${column.title} ${value}` };
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  const startsUnasked = ref(!state.started && !fixedLayout());
  async function startUnasked(): Promise<void> {
    const hasLayout = shows.value === 'vertices' && layout.value;
    if (startsUnasked.value && !hasLayout && !awaited.value) await draw();
  }
  onMounted(
    () =>
      (timer = setTimeout(
        () =>
          startUnasked()
            .catch(reportError)
            .finally(() => (startsUnasked.value = false)),
        START_AFTER_MS,
      )),
  );
  onUnmounted(() => clearTimeout(timer));

  return {
    state,
    columns,
    colour,
    size,
    where,
    opened,
    shows,
    awaited,
    live,
    picture,
    drawn,
    failure,
    loading,
    startsUnasked,
    draw,
    start,
    sizeByBrokers,
    openGroupOf,
  };
}
