// A saved project or a report may go to anyone, so it holds no path, and no text that an import left out.
// The open project keeps all of that for its own user.
import type { BackendUse } from '../../common/backend/device.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import { fieldsOf } from '../../common/parameters/fields.ts';
import { specOf } from '../../analyses/specs.ts';
import type { ImportReport } from '../../common/import/report.ts';
import type { RunRecord } from '../../common/run.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';

/** How a path or an address begins: `/`, `~/`, `../`, `C:\`, `\\` or a scheme. */
const ROOT = String.raw`(?<![^\s'"“(\[=,:])(?:[a-z][a-z\d+.-]*:[\\/]+|(?:~|\.\.?)?\/+|\\\\)(?=\S)`;
/** A folder's name may hold spaces, but a slash after a space or a quote begins the next path. */
const FOLDER = String.raw`[^\\/\n]*[^\\/\s'"“(\[=:](?<!\s(?:~|\.\.?))[\\/]+(?=[^\s:,])`;
const FOLDERS = new RegExp(`${ROOT}(?:${FOLDER})*`, 'gi');
/** As in: line 7 ("Total, 312") was read as data. */
const QUOTED_LINE = /(?<=\bline \d+) \("(?:[^"\\]|\\.)*"\)/g;
const LOG_POINTER = / Its log is in .*, and ends:$/;

/** The text, with each path in it cut down to its last name. */
export function withoutFolders(text: string): string {
  return text.replace(FOLDERS, '');
}

export function lastNameOf(location: string): string {
  return location.split(/[\\/]/).findLast(Boolean) ?? '';
}

/** The parameters of a run that name a file, with their values. */
export function fileParameters({ analysis, parameters }: RunRecord): [string, string][] {
  const spec = specOf({ analysis });
  return (spec ? fieldsOf(spec) : []).flatMap(({ name, refersTo }): [string, string][] => {
    const value = parameters[name];
    return refersTo === 'file' && typeof value === 'string' ? [[name, value]] : [];
  });
}

function reportPassedOn(report: ImportReport): ImportReport {
  const unquoted = (text: string): string => text.replace(QUOTED_LINE, '');
  return {
    ...report,
    findings: report.findings.map((finding) => ({ ...finding, example: undefined })),
    notes: report.notes.map(unquoted),
    warnings: report.warnings.map(unquoted),
  };
}

function backendPassedOn(backend: BackendUse): BackendUse {
  const { name, device, passedOver, notes } = backend;
  return {
    ...backend,
    // Of a Spark master's address, only the kind of cluster stays.
    device: name === 'spark' ? device.replace(/:\/\/\S*/, '') : device,
    passedOver: passedOver.map((other) => ({ ...other, reason: withoutFolders(other.reason) })),
    ...(notes && { notes: notes.map(withoutFolders) }),
  };
}

function runPassedOn(run: RunRecord): RunRecord {
  const { parameters, backend, failure } = run;
  const files = fileParameters(run);
  // What follows a blank line is another program's log, which can quote anything.
  const cause = (message: string): string =>
    withoutFolders(
      files.reduce(
        (text, [, file]) => text.split(file).join(lastNameOf(file)),
        message.split('\n\n')[0]!.replace(LOG_POINTER, ''),
      ),
    );
  return {
    ...run,
    parameters: { ...parameters, ...Object.fromEntries(files.map(([key, file]) => [key, lastNameOf(file)])) },
    ...(backend && { backend: backendPassedOn(backend) }),
    ...(failure && { failure: { ...failure, message: cause(failure.message) } }),
  };
}

function datasetPassedOn(dataset: DatasetRecord): DatasetRecord {
  return dataset.report ? { ...dataset, report: reportPassedOn(dataset.report) } : dataset;
}

/** What the user typed, such as names and notes, stays. So does a cluster location, which is its dataset's only data. */
export function passedOn(contents: ProjectContents): ProjectContents {
  return {
    ...contents,
    datasets: contents.datasets.map(datasetPassedOn),
    runs: contents.runs.map(runPassedOn),
  };
}
