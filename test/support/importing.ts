import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import yazl from 'yazl';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { endpointDomains } from '../../electron/common/dataset.ts';
import { withDataset } from '../../electron/engine/datasets/with-dataset.ts';
import { importFile } from '../../electron/engine/import/import-file.ts';
import { removeFolder } from './temporary-folder.ts';

export const quietMonitor = () => ({ cancel: new CancelFlag(), report() {} });

function attributeValues(dataset, { owner, name }) {
  const attribute = dataset.attribute(owner, name);
  if (attribute.type === 'number') return [...attribute.values.read()];
  return Array.from(attribute.codes.read(), (code) => (code < 0 ? undefined : attribute.texts.get(code)));
}

/** A dataset as plain values: `rows` are [from, to, value?, time?], and `attributes` go by "owner.name". */
export function contentsOf(folder, record) {
  return withDataset(
    { project: { folder, datasets: [record], runs: [] }, datasetId: record.id },
    (dataset) => {
      const domains = endpointDomains(record.kind);
      const ids = Object.fromEntries(domains.map((domain) => [domain, dataset.ids(domain).slice()]));
      const [from, to, ...measures] = [dataset.from, dataset.to, dataset.value, dataset.time]
        .filter(Boolean)
        .map((column) => column.read());
      const rows = Array.from(from, (code, at) => [
        ids[domains[0]][code],
        ids[domains[1]][to[at]],
        ...measures.map((column) => column[at]),
      ]);
      const attributes = Object.fromEntries(
        record.attributes.map((attribute) => [
          `${attribute.owner}.${attribute.name}`,
          attributeValues(dataset, attribute),
        ]),
      );
      const findings = Object.fromEntries(
        (record.report?.findings ?? []).map(({ reason, lines }) => [reason, lines]),
      );
      return { record, ids, rows, attributes, findings };
    },
  );
}

/** A temporary folder for the test file, and ways to import what is written there. */
export function useImporter() {
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-import-'));
  afterAll(() => removeFolder(folder));
  const write = (contents, name = 'data') => {
    writeFileSync(path.join(folder, name), contents);
    return path.join(folder, name);
  };
  const record = (file, options, monitor = quietMonitor()) =>
    importFile({ file, options, workingFolder: folder }, monitor);
  const open = async (file, options) => contentsOf(folder, await record(file, options));
  const load = (contents, options) => open(write(contents), options);
  /** The error that importing gives. It fails if there is none. */
  const refusal = (contents, options) =>
    load(contents, options).then(
      ({ rows }) => Promise.reject(new Error(`It was imported, as ${JSON.stringify(rows)}`)),
      (error) => error,
    );
  return { folder, write, record, open, load, refusal };
}

export async function zipOf(files) {
  const zip = new yazl.ZipFile();
  for (const [name, contents] of Object.entries(files)) zip.addBuffer(Buffer.from(contents), name);
  zip.end();
  return Buffer.concat(await zip.outputStream.toArray());
}

/** The parts of a workbook. A cell is a number, a text, null, or `{ date: serial }`. */
export function workbookParts(sheets) {
  const texts = [];
  const cell = (value, reference) => {
    if (value === null) return '';
    if (typeof value === 'string') return `<c r="${reference}" t="s"><v>${texts.push(value) - 1}</v></c>`;
    return `<c r="${reference}"${value.date ? ' s="1"' : ''}><v>${value.date ?? value}</v></c>`;
  };
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${'ABCDEFGH'[column]}${at + 1}`)).join('')}</row>`;
  const names = Object.keys(sheets);
  const relation = (id, type, target) =>
    `<Relationship Id="${id}" Type="relationships/${type}" Target="${target}"/>`;
  return {
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, at) => relation(`s${at}`, 'worksheet', `worksheets/sheet${at}.xml`)).join('')}${relation('t', 'sharedStrings', 'sharedStrings.xml')}${relation('y', 'styles', '/xl/styles.xml')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${texts.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
  };
}

/** " / " stands for a line break. */
export const lines = (text) => `${text.replaceAll(' / ', '\n')}\n`;

/** A dataset's rows on one line, as "from to value, …". */
export const pairsOf = ({ rows, record }) =>
  rows.map((row) => row.slice(0, record.hasValue ? 3 : 2).join(' ')).join(', ');
