// Adds to what a finished dataset says of its ids. Its rows and ids never change, so its runs stay valid.
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { endpointDomains, type DatasetRecord, type Domain } from '../../common/dataset.ts';
import { textPages } from '../../common/datasets/text-pages.ts';
import { InputError } from '../../common/errors.ts';
import type { AttributeEdits, SideTable } from '../../common/import/options.ts';
import type { ImportReport } from '../../common/import/report.ts';
import type { Monitor } from '../../common/progress.ts';
import { onlySparkReads } from '../../common/spark/location.ts';
import { openSide } from '../import/side-tables.ts';
import { AttributeWriter } from '../import/writing/attribute-writer.ts';
import { DescribedIds } from '../import/writing/described-ids.ts';
import { cellsOf } from '../import/writing/dictionary.ts';
import { datasetIn } from '../project/contents.ts';
import { datasetFolder } from '../project/working/layout.ts';
import { seal } from '../project/working/seals.ts';
import { ArrayFolder } from '../project/storage/array-folder.ts';
import { explainWriteFailure } from '../project/storage/new-dataset.ts';
import { StoredDataset } from '../project/storage/stored-dataset.ts';
import { copyAsText, withAttributesOf, withChoices, withoutAttributes } from '../import/attribute-choices.ts';
import { renamedResults, type RunResults } from './renamed-results.ts';
import type { DatasetRequest } from './with-dataset.ts';

/** The fields of the dataset's record that change, and what reading the tables found. */
export interface AddedAttributes {
  changes: Pick<DatasetRecord, 'attributes' | 'nameAttributes' | 'report'>;
  results: RunResults;
  report: ImportReport;
}

async function withTable(
  record: DatasetRecord,
  folder: ArrayFolder,
  side: SideTable,
  open: () => ReturnType<typeof openSide>,
): Promise<DatasetRecord> {
  const dataset = new StoredDataset(folder, record);
  const target = new DescribedIds(record.kind, record.attributes);
  const file = path.basename(side.file);
  try {
    const table = await open();
    for (const domain of new Set(endpointDomains(record.kind))) {
      for (const [page] of textPages(dataset.ids(domain))) target.ids(domain).encode(cellsOf(page));
      const names = record.nameAttributes?.[domain];
      if (names === undefined) continue;
      target.names.set(domain, new AttributeWriter(domain, names));
      copyAsText(dataset, domain, names, target.names.get(domain)!);
    }
    const sizes = (): number =>
      endpointDomains(record.kind).reduce((sum, domain) => sum + target.ids(domain).size, 0);
    const before = sizes();
    if ((await table.load(target, true)) === 0)
      throw new InputError(
        `No id in ${file} is among those of ${record.name}. Choose its column of ids; they are compared exactly as typed.`,
      );
    if (sizes() > before)
      throw new InputError(
        `${file} has more lines than ${record.name} has vertices. Import the graph again with it as the node table.`,
      );
    if (target.attributes.length === 0)
      throw new InputError(`${file} has no column besides its ids. Check its separator.`);
    return withAttributesOf(target, dataset, folder);
  } finally {
    target.close();
  }
}

/** Writes new files beside the dataset's own. If it fails or is cancelled, none is left. */
export async function addAttributes(
  { project, datasetId, edits }: DatasetRequest & { edits: AttributeEdits },
  monitor: Monitor,
): Promise<AddedAttributes> {
  let record = datasetIn(project, datasetId);
  if (record.location) throw new InputError(onlySparkReads(record.name));
  const folder = new ArrayFolder(datasetFolder(project.folder, datasetId));
  const earlier = new Set(readdirSync(folder.path));
  const newFiles = (): string[] => readdirSync(folder.path).filter((name) => !earlier.has(name));
  const report: ImportReport = { findings: [], notes: [], warnings: [] };
  let results: RunResults;
  try {
    record = withoutAttributes(record, edits.remove ?? [], project.runs);
    const names = Object.entries(record.nameAttributes ?? {}).filter(
      ([domain]) => !edits.showIds?.includes(domain as Domain),
    );
    if (edits.showIds) record = { ...record, nameAttributes: Object.fromEntries(names) };
    for (const [at, side] of (edits.sideTables ?? []).entries())
      record = await withTable(record, folder, side, () => openSide(side, at, monitor, report));
    record = withChoices(record, folder, edits);
    results = renamedResults(new StoredDataset(folder, record), project.runs);
    folder.close();
    await seal(project.folder, `datasets/${datasetId}`, newFiles());
  } catch (error) {
    folder.close();
    for (const name of newFiles()) rmSync(path.join(folder.path, name));
    throw explainWriteFailure(error, project.folder);
  }
  const whole = record.report && {
    findings: [...record.report.findings, ...report.findings],
    notes: [...record.report.notes, ...report.notes],
    warnings: [...record.report.warnings, ...report.warnings],
  };
  return {
    changes: { attributes: record.attributes, nameAttributes: record.nameAttributes, report: whole },
    results,
    report,
  };
}
