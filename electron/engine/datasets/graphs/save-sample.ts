import type { Session } from '../../../analyses/analysis.ts';
import { explore } from '../../../analyses/graph/sampling/explore.ts';
import { edgeKey } from '../../../analyses/graph/sampling/growing-sample.ts';
import { chunksOf, type HostArray } from '../../../common/arrays.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { Exploration } from '../../../common/graphs/exploration.ts';
import type { GraphSample } from '../../../common/graphs/graph-sample.ts';
import { copySubset, describeSubset } from '../copy-subset.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';

export interface SaveSampleRequest {
  project: ProjectSnapshot;
  exploration: Exploration;
  name?: string;
}

/** Marks every row that one of the sample's edges stands for, repeats included. */
function markRows(
  session: Session,
  sample: GraphSample,
  marks: HostArray<'uint8'>,
  edgeLabel?: string,
): void {
  const { dataset, views, cancel } = session;
  const positions = new Int32Array(dataset.ids('vertices').length).fill(-1);
  sample.vertices.forEach(({ code }, position) => (positions[code] = position));
  const edges = new Map(sample.edges.map((edge) => [edgeKey(edge.source, edge.target, edge.type), edge]));
  const labels = edgeLabel === undefined ? undefined : views.labels(dataset, 'rows', edgeLabel).codes;
  for (const [from, start] of chunksOf(dataset.from, cancel)) {
    const [to, codes] = [dataset.to.read(start, from.length), labels?.read(start, from.length)];
    const kept = new Uint8Array(from.length);
    for (let at = 0; at < kept.length; at++) {
      const source = positions[from[at]!]!;
      const target = source < 0 ? -1 : positions[to[at]!]!;
      const edge = target < 0 ? undefined : edges.get(edgeKey(source, target, (codes?.[at] ?? -1) + 1));
      if (edge && (edge.bothWays || edge.source === source)) kept[at] = 1;
    }
    marks.write(start, kept);
  }
}

function describeExploration(exploration: Exploration, { vertices }: GraphSample): string {
  const { hops, fanOut, heaviest, direction, edgeLabel, edgeTypes, expanded, hidden, induced, seed } =
    exploration;
  const starts = vertices.filter(({ hop }) => hop === 0).map(({ name }) => name);
  const parts = [
    `${formatQuantity(hops, 'hop')} from ${starts.length > 3 ? `${starts.length} vertices` : starts.join(', ')}`,
    `fan-out ${fanOut}${edgeLabel === undefined ? '' : ` for each ${edgeLabel}`}`,
    heaviest && 'the heaviest edges',
    edgeTypes && `only ${edgeTypes.join(', ')}`,
    direction !== 'both' && `${direction}ward`,
    expanded.length > 0 && `${new Set(expanded).size} expanded further`,
    hidden.length > 0 && `${hidden.length} hidden`,
    induced && 'with all edges between the vertices',
    !heaviest && `seed ${seed}`,
  ];
  return `A sample: ${parts.filter(Boolean).join('; ')}`;
}

/** Writes the sample as a dataset, with its vertices' and edges' attributes, for the caller to add to the project. */
export async function saveSample(session: Session, request: SaveSampleRequest): Promise<DatasetRecord> {
  const { dataset, cancel } = session;
  const { name, rows } = dataset.record;
  const sample = await explore(session, request.exploration);
  if (sample.edges.length === 0) throw new InputError('The sample has no edges to save.');
  return writeNewDataset(request.project.folder, (folder, id) =>
    withHostScope((scope) => {
      const marks = scope.own(MappedArray.allocate('uint8', rows));
      markRows(session, sample, marks, request.exploration.edgeLabel);
      const members = sample.vertices.map(({ code }) => code);
      copySubset(dataset, marks, folder, cancel, members);
      const own = { id, name: request.name ?? `${name} around ${sample.vertices[0]!.name}` };
      const how = describeExploration(request.exploration, sample);
      const origin = { type: 'derived', parentName: name, how } as const;
      return { ...describeSubset(dataset, folder, own, cancel), origin };
    }),
  );
}
