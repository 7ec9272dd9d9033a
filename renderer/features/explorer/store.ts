import { ref, shallowReactive } from 'vue';
import { communityColumn } from '../../../electron/analyses/graph/pictures/defaults.ts';
import type { DatasetRecord, GraphRecord } from '../../../electron/common/dataset.ts';
import {
  explorationSchema,
  MOST_SAMPLED_VERTICES,
  type Exploration,
} from '../../../electron/common/graphs/exploration.ts';
import {
  defaultLabelAttribute,
  type LabelOwner,
} from '../../../electron/common/datasets/label-attributes.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import { formatCount } from '../../../electron/common/format.ts';
import { History } from '../../history.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';

/** An attribute with more values is a measure, and no kind of vertex or edge. */
const MOST_GUESSED_TYPES = 12;

/** How one graph is being explored. `colour` and `size` are keys of vertex columns. */
export interface ExplorerState {
  /** The exploration, whose `from` is empty until a vertex is chosen. */
  steps: History<Exploration>;
  colour?: string;
  size?: string;
  /** The id of the vertex whose details are shown. */
  selected?: string;
  /** Ids. The edges along these stand out. */
  paths?: string[][];
  /** The last sample that was laid out, with x and y of each vertex. */
  placed?: { asked: string; sample: GraphSample; positions: number[] };
  /** Where the user dragged vertices to, by code. */
  pinned: Record<number, number[]>;
  /** Whether the starting choices have been fitted to the dataset. */
  isPrepared: boolean;
}

/** The run whose similarity graph is being asked for. */
export const similarityRunId = ref<string>();

/** Each dataset's exploration is kept while the project is open. */
export function explorerOf(datasetId: string): ExplorerState {
  return useKept().keep(`explorer/${datasetId}`, () => {
    const exploration = { ...explorationSchema.omit({ from: true }).parse({}), from: [] };
    return shallowReactive({ steps: new History<Exploration>(exploration), pinned: {}, isPrepared: false });
  });
}

/** Colours by the vertex label or else the community, sizes by degree, and takes the edges' label as their type if it looks like one. */
export async function prepare(state: ExplorerState, dataset: DatasetRecord): Promise<void> {
  if (state.isPrepared) return;
  const few = async (owner: LabelOwner, chosen?: string): Promise<string | undefined> => {
    const { attribute, total } = await api.mining.labels({
      datasetId: dataset.id,
      owner,
      attribute: chosen,
      limit: 1,
    });
    return attribute !== null && total <= MOST_GUESSED_TYPES ? attribute : undefined;
  };
  try {
    const label =
      dataset.labelAttribute ?? (await few('vertices', defaultLabelAttribute(dataset, 'vertices')));
    const edgeLabel = await few('rows');
    [state.colour, state.size] = [
      label ? `attribute/${label}` : communityColumn(dataset as GraphRecord, useProject().runs),
      'degree',
    ];
    state.steps.set({ ...state.steps.now, edgeLabel }, true);
  } finally {
    state.isPrepared = true;
  }
}

/** One step that can be undone. */
export function change(state: ExplorerState, changes: Partial<Exploration>): void {
  state.steps.set({ ...state.steps.now, ...changes });
}

export function startFrom(state: ExplorerState, ids: string[]): void {
  change(state, { from: ids, hops: Math.max(1, state.steps.now.hops), expanded: [], hidden: [] });
  [state.selected, state.paths, state.pinned] = [ids[0], undefined, {}];
}

export function addStart(state: ExplorerState, id: string): void {
  const { from, hidden } = state.steps.now;
  if (!from.includes(id)) change(state, { from: [...from, id], hidden: hidden.filter((one) => one !== id) });
  state.selected = id;
}

export function expand(state: ExplorerState, id: string): void {
  change(state, { expanded: [...state.steps.now.expanded, id] });
}

export function hide(state: ExplorerState, id: string): void {
  const { from, hidden } = state.steps.now;
  if (from.length === 1 && from[0] === id) return startFrom(state, []);
  change(state, { from: from.filter((one) => one !== id), hidden: [...hidden, id] });
}

/** Opens the explorer on the neighbourhood of the vertex with this id. */
export function exploreVertex(datasetId: string, id: string): void {
  startFrom(explorerOf(datasetId), [id]);
  useNavigation().show({ kind: 'dataset', id: datasetId, tab: 'explore' });
}

/** Opens the explorer on just these vertices and the edges among them. It holds only so many, so put the chief ones first. */
export function showInExplorer(datasetId: string, ids: string[], paths?: string[][]): void {
  const state = explorerOf(datasetId);
  const distinct = [...new Set(ids)];
  const from = distinct.slice(0, MOST_SAMPLED_VERTICES);
  if (from.length < distinct.length)
    notify(
      `The explorer shows the first ${formatCount(from.length)} of ${formatCount(distinct.length)} vertices.`,
    );
  change(state, {
    from,
    hops: 0,
    induced: true,
    direction: 'both',
    edgeTypes: undefined,
    expanded: [],
    hidden: [],
  });
  [state.selected, state.paths, state.pinned] = [undefined, paths, {}];
  useNavigation().show({ kind: 'dataset', id: datasetId, tab: 'explore' });
}
