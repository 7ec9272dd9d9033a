// A project as one HTML page, with no script and nothing to fetch.
import type { ChartSpec } from '../../common/charts/chart.ts';
import {
  allTables,
  figuresOf,
  runCharts,
  titleOf,
  warningsOf,
  directionUsed,
  outcomeOf,
} from '../../analyses/results.ts';
import { palettes } from '../../common/charts/palette.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { fieldsOf, fieldsThatApply, valueText } from '../../common/parameters/fields.ts';
import { specOf } from '../../analyses/specs.ts';
import { formatCount, formatSeconds } from '../../common/format.ts';
import { reportNotices } from '../../common/import/report.ts';
import type { Monitor } from '../../common/progress.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { lastNameOf, passedOn } from '../project/passed-on.ts';
import { describeSize } from '../../common/datasets/describe-size.ts';
import { headingOf, readableTable, SUMMARY_TABLE } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { LeadingTable } from '../../analyses/spec.ts';
import { datasetIn } from '../project/contents.ts';
import { evidencePicture } from './evidence-picture.ts';
import { escapeMarkup as text } from './markup.ts';
import { drawSvg } from './pictures.ts';

const MOST_ROWS = 500;
/** A longer table starts folded. */
const MOST_UNFOLDED_ROWS = 12;
const CHART_SIZE = { width: 820, height: 380 };

const { text: ink, muted, border, background, accent } = palettes.light;
const STYLE = `
body { max-width: 900px; margin: 40px auto; padding: 0 20px; color: ${ink}; background: ${background};
  font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: break-word }
h1, h2, h3, h4 { margin: 0; font-weight: 600 } h2 { margin-top: 36px } h4, summary { margin: 14px 0 4px; font-weight: 600 }
p { margin: 4px 0 } a { color: ${accent} } .muted, dt, th { color: ${muted} } summary { cursor: pointer } section > details:only-child > summary { margin: 0 }
section { margin: 14px 0; padding: 16px 20px; border: 1px solid ${border}; border-radius: 8px; background: white; overflow-x: auto }
.pair { display: flex; flex-wrap: wrap; gap: 0 48px } .pair > * { flex: 1 1 280px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 20px; margin: 0 } dd { margin: 0; overflow-wrap: anywhere }
table { border-collapse: collapse } th, td { padding: 3px 24px 3px 0; text-align: left; border-bottom: 1px solid ${border} }
th { font-weight: 500 } tr:last-child td { border: 0 } .number { text-align: right }
figure { margin: 14px 0 0; break-inside: avoid } figure > svg { width: 100%; height: auto }
blockquote { margin: 10px 0; padding-left: 12px; border-left: 3px solid ${accent}; white-space: pre-wrap }`;

function facts(title: string, pairs: [string, string][]): string {
  if (pairs.length === 0) return '';
  const lines = pairs.map(([label, value]) => `<dt>${text(label)}</dt><dd>${text(value)}</dd>`);
  return `<div><h4>${title}</h4><dl>${lines.join('')}</dl></div>`;
}

function table({ title, columns, rows, note, drawn }: LeadingTable): string {
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell, at) => `<${tag}${columns[at]!.type === 'text' ? '' : ' class="number"'}>${text(cell)}</${tag}>`).join('')}</tr>`;
  const { headings, texts } = readableTable({ columns, rows: rows.slice(0, MOST_ROWS) });
  const cut = rows.length > MOST_ROWS ? ` (the first ${MOST_ROWS} of ${formatCount(rows.length)} rows)` : '';
  return `<details${rows.length > MOST_UNFOLDED_ROWS && !drawn ? '' : ' open'}><summary>${text(title)}${cut}</summary>
${drawn ? evidencePicture(drawn, CHART_SIZE.width) : ''}<table>${line('th', headings)}${texts.map((row) => line('td', row)).join('\n')}</table>${note ? `<p class="muted">${text(note)}</p>` : ''}</details>`;
}

async function figures(specs: ChartSpec[]): Promise<string> {
  const figure = async (spec: ChartSpec): Promise<string> =>
    `<figure role="img" aria-label="${text(spec.title)}">${await drawSvg(spec, CHART_SIZE)}</figure>`;
  return (await Promise.all(specs.map(figure))).join('\n');
}

function parameterFacts(run: RunRecord, { datasets, runs }: ProjectContents): [string, string][] {
  const spec = specOf(run);
  const nameOf = (id: string): string | undefined =>
    [...datasets, ...runs].find((one) => one.id === id)?.name;
  return fieldsThatApply(spec ? fieldsOf(spec) : [], run.parameters)
    .filter(({ name }) => run.parameters[name] !== undefined)
    .map((field) => [field.title, valueText(field, run.parameters[field.name], nameOf)]);
}

async function runSection(
  run: RunRecord,
  project: ProjectContents,
  leading: LeadingTable[],
): Promise<string> {
  const { status, backend, seconds, failure, note } = run;
  const tables = [...allTables(run).filter(({ name }) => name !== SUMMARY_TABLE), ...leading];
  const results = figuresOf(run).map(({ label, value, note }): [string, string] => [
    label,
    note ? `${value} (${note})` : value,
  ]);
  const charts = await figures(runCharts(run));
  const warnings = [...(failure ? [failure.message] : []), ...warningsOf(run)];
  const how = [
    headingOf(status),
    seconds && `${status === 'done' ? 'in' : 'after'} ${formatSeconds(seconds.load + seconds.compute)}`,
    backend && `on ${backend.device}`,
  ];
  const direction = directionUsed(run, datasetIn(project, run.datasetId));
  return `<section id="${run.id}"><h3>${text(run.name)} <span class="muted">${text(titleOf(run))}</span></h3>
<p class="muted">${text(how.filter(Boolean).join(' '))}${direction ? `, ${direction}` : ''} · ${text(run.createdAt.slice(0, 10))}</p>
${warnings.map((warning) => `<p>${text(warning)}</p>`).join('')}${note ? `<blockquote>${text(note)}</blockquote>` : ''}
<div class="pair">${facts('Result', results)}${facts('Parameters', parameterFacts(run, project))}</div>
${charts}
${tables.map(table).join('\n')}</section>\n`;
}

function datasetOpening(dataset: DatasetRecord, runs: RunRecord[], charts: string): string {
  const { name, origin, report, location } = dataset;
  const size = location ? `${lastNameOf(location.url)}, on a cluster` : describeSize(dataset);
  const source =
    origin &&
    (origin.type === 'file'
      ? `from ${origin.file}`
      : `${origin.type === 'filter' ? 'filtered' : 'made'} from ${origin.parentName}`);
  const notices = (report ? reportNotices(report) : []).map(
    (notice) => `<p class="muted">${text(notice)}</p>`,
  );
  const index = runs.map(
    (run) =>
      `<tr><td><a href="#${run.id}">${text(run.name)}</a></td><td>${text(titleOf(run))}</td><td>${run.status}</td><td>${text(outcomeOf(run))}</td></tr>`,
  );
  return `<h2>${text(name)}</h2><p>${text([size, source].filter(Boolean).join(' · '))}</p>${notices.join('')}
${charts && `<section><details${runs.length > 0 ? '' : ' open'}><summary>Distributions</summary>${charts}</details></section>`}
${runs.length > 1 ? `<section><table><tr><th>Run</th><th>Title</th><th>Status</th><th>Result</th></tr>${index.join('\n')}</table></section>` : ''}\n`;
}

interface Drawings {
  chartsOf(dataset: DatasetRecord): Promise<ChartSpec[]>;
  /** Of a graph, as HTML. */
  picturesOf(dataset: DatasetRecord): Promise<string[]>;
  leadingOf(run: RunRecord): Promise<LeadingTable[]>;
}

export async function* reportPieces(
  title: string,
  contents: ProjectContents,
  monitor: Monitor,
  { chartsOf, picturesOf, leadingOf }: Drawings,
): AsyncGenerator<string> {
  const project = passedOn(contents);
  yield `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${text(title)}</title><style>${STYLE}</style></head>
<body><h1>${text(title)}</h1><p class="muted">Made with Weft on ${new Date().toISOString().slice(0, 10)}</p>\n`;
  let written = 0;
  for (const dataset of project.datasets) {
    const runs = project.runs.filter(({ datasetId }) => datasetId === dataset.id);
    yield datasetOpening(dataset, runs, dataset.location ? '' : await figures(await chartsOf(dataset)));
    if (dataset.kind === 'graph' && !dataset.location)
      yield* (await picturesOf(dataset)).map((picture) => `<section>${picture}</section>\n`);
    for (const run of runs) {
      yield await runSection(run, project, dataset.location ? [] : await leadingOf(run));
      monitor.report({ stage: 'Writing the report', fraction: ++written / project.runs.length });
    }
  }
  yield '</body></html>\n';
}
