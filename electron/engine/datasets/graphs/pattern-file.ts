import type { Dataset } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { findPatternProblem, tooManyVertices } from '../../../analyses/mining/pattern/check.ts';
import { labelAttributes, type LabelOwner } from '../../../common/datasets/label-attributes.ts';
import { isToken, NAME } from '../../../analyses/mining/pattern/parse.ts';
import {
  MAX_LABELLED_VERTICES,
  vertexName,
  type Pattern,
  type PatternEdge,
} from '../../../analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../../analyses/mining/pattern/print.ts';
import type { Monitor } from '../../../common/progress.ts';
import { importFile } from '../../import/import-file.ts';
import { datasetFolder } from '../../project/working/layout.ts';
import { ArrayFolder } from '../../project/storage/array-folder.ts';
import { StoredDataset } from '../../project/storage/stored-dataset.ts';

export interface PatternFile {
  file: string;
  /** Where it is unpacked for a moment. */
  workingFolder: string;
  /** The attributes to take labels from, where the file has them. Edges are labelled only on request. */
  label?: string;
  edgeLabel?: string;
}

function readLabels(
  dataset: Dataset,
  owner: LabelOwner,
  names: (string | undefined)[],
): (string | undefined)[] {
  const name = names.find(
    (wanted) => wanted !== undefined && labelAttributes(dataset.record, owner).includes(wanted),
  );
  if (name === undefined) return [];
  const attribute = dataset.attribute(owner, name);
  if (attribute.type === 'number')
    return Array.from(attribute.values.read(), (value) => (Number.isNaN(value) ? undefined : String(value)));
  return Array.from(attribute.codes.read(), (code) => (code < 0 ? undefined : attribute.texts.get(code)));
}

function patternOf(dataset: Dataset, { label, edgeLabel }: PatternFile): Pattern {
  const { labelAttribute, directionFrom } = dataset.record;
  const directed = directionFrom === 'file' && dataset.record.directed === true;
  const ids = dataset.ids('vertices').slice();
  const usable = ids.every((id) => isToken(NAME, id));
  const labels = readLabels(dataset, 'vertices', [label, labelAttribute]);
  const edgeLabels = readLabels(dataset, 'rows', [edgeLabel]);
  const targets = dataset.to.read();
  const edges = new Map<string, PatternEdge>();
  dataset.from.read().forEach((source, row) => {
    const ends = [source, targets[row]!];
    const [from, to] = (directed ? ends : ends.sort((a, b) => a - b)) as [number, number];
    const edge = { from, to, directed, label: edgeLabels[row] };
    edges.set(JSON.stringify(edge), edge);
  });
  return {
    vertices: ids.map((id, at) => ({ name: usable ? id : vertexName(at), label: labels[at] })),
    edges: [...edges.values()],
  };
}

/** The text form of the graph in a file. Its edges are arcs only if the file says that it is directed. */
export async function patternOfFile(request: PatternFile, monitor: Monitor): Promise<string> {
  const { file, workingFolder } = request;
  const record = await importFile({ file, workingFolder, options: { kind: 'graph' } }, monitor);
  const folder = new ArrayFolder(datasetFolder(workingFolder, record.id));
  const refusal = (problem: string): InputError => new InputError(`${file} cannot be a pattern. ${problem}.`);
  try {
    const dataset = new StoredDataset(folder, record);
    const { length } = dataset.ids('vertices');
    if (length > MAX_LABELLED_VERTICES) throw refusal(tooManyVertices(length));
    const pattern = patternOf(dataset, request);
    const problem = findPatternProblem(pattern);
    if (problem) throw refusal(problem.message);
    return printPattern(pattern);
  } finally {
    folder.discard();
  }
}
