import path from 'node:path';
import { backendChoiceSchema } from '../common/backend/device.ts';
import type { DeviceCsr } from '../common/backend/handles.ts';
import { withScope } from '../common/backend/scope.ts';
import { CancelFlag } from '../common/cancel-flag.ts';
import { endpointDomains, type DatasetRecord, type Domain } from '../common/dataset.ts';
import { allTexts } from '../common/datasets/text-pages.ts';
import { specNamed } from '../analyses/specs.ts';
import { CancelledError, InputError, toFailure, WeftError } from '../common/errors.ts';
import type { CellValue } from '../common/conditions/columns.ts';
import {
  attributeEditsSchema,
  importOptionsSchema,
  type AttributeEdits,
  type ImportOptions,
  type ImportQuestion,
} from '../common/import/options.ts';
import type { Monitor } from '../common/progress.ts';
import { PROJECT_EXTENSION } from '../common/project/manifest.ts';
import { USUAL_LIST_LENGTH, type Recommendations } from '../analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../common/run.ts';
import { nativeReleaser } from '../engine/devices/native/addon.ts';
import { withHost } from '../engine/devices/native/host.ts';
import { datasetIn, runIn } from '../engine/project/contents.ts';
import { prepareWorkingRoot } from '../engine/project/working/root.ts';
import { groupRows, pairsOf, simpleGraph } from '../engine/devices/native/pair-list.ts';
import { resumeCommand } from '../common/project/state.ts';
import { openApi, type Api } from '../engine/api/api.ts';
import { parseOptions, refuseUnknown, requireText, splitWorkOptions } from './checks.ts';
import type {
  AnalysisName,
  AnalysisParameters,
  Backend,
  BackendOptions,
  Project,
  Reference,
  Run,
  WorkOptions,
} from './types.ts';

/** What `onProgress` throws stops the work, and comes out of the call: on its own it would end the process. */
async function monitored<T>(
  options: WorkOptions,
  work: (monitor: Monitor, stopped: AbortSignal) => Promise<T>,
): Promise<T> {
  const { signal, onProgress } = splitWorkOptions(options).work;
  if (signal?.aborted) throw new CancelledError();
  const [cancel, stopper] = [new CancelFlag(), new AbortController()];
  const thrown: unknown[] = [];
  const stop = (): void => {
    cancel.cancel();
    stopper.abort();
  };
  const report: Monitor['report'] = (progress) => {
    try {
      onProgress?.(progress);
    } catch (error) {
      thrown.push(error);
      stop();
    }
  };
  signal?.addEventListener('abort', stop);
  return work({ cancel, report }, stopper.signal).finally(() => {
    signal?.removeEventListener('abort', stop);
    if (thrown.length > 0) throw thrown[0];
  });
}

/** The engines whose unsaved work a program discards by ending well without closing them. */
const discardable = new Set<Api>();
process.once('exit', (status) => {
  if (status === 0) for (const api of discardable) api.discard();
});

function refusal({ message, option, choices, table }: ImportQuestion): InputError {
  const ways = choices.map(({ label, value }) => `${JSON.stringify(value)} (${label})`).join(' or ');
  return new InputError(
    `${message} Set ${table === undefined ? '' : "that table's "}\`${option}\` to ${ways}.`,
  );
}

/** Records are handed out as copies, so that nothing the caller does to one can reach a saved file. */
export class LibraryProject implements Project {
  #open: Api | undefined;

  private constructor(api: Api) {
    this.#open = api;
    discardable.add(api);
  }

  static async open(file: string | undefined, options: WorkOptions): Promise<LibraryProject> {
    const api = openApi(prepareWorkingRoot());
    const project = new LibraryProject(api);
    if (file === undefined) return project;
    try {
      await monitored(options, (monitor) => api.project.read({ file: requireText('file', file) }, monitor));
      await api.project.enter({});
      return project;
    } catch (error) {
      await project.close();
      throw error;
    }
  }

  get datasets(): DatasetRecord[] {
    return structuredClone([...this.#api.records.datasets]);
  }

  get runs(): RunRecord[] {
    return structuredClone([...this.#api.records.runs]);
  }

  async load(file: string, given: ImportOptions & WorkOptions = {}): Promise<DatasetRecord> {
    const api = this.#api;
    const options = parseOptions(importOptionsSchema, splitWorkOptions(given).own);
    const request = { file: requireText('file', file), options };
    const outcome = await monitored(given, (monitor) => api.import.file(request, monitor));
    if ('question' in outcome) throw refusal(outcome.question);
    return structuredClone(outcome.record);
  }

  async editAttributes(dataset: Reference, given: AttributeEdits & WorkOptions): Promise<DatasetRecord> {
    const [api, id] = [this.#api, this.#idOf('datasets', dataset)];
    const edits = parseOptions(attributeEditsSchema, splitWorkOptions(given).own);
    const outcome = await monitored(given, (monitor) =>
      api.attributes.edit({ datasetId: id, edits }, monitor),
    );
    if ('question' in outcome) throw refusal(outcome.question);
    return structuredClone(datasetIn(api.records, id));
  }

  async run<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    parameters?: AnalysisParameters<Name>,
    options: BackendOptions & WorkOptions = {},
  ): Promise<Run<Name>> {
    const api = this.#api;
    const given = (parameters ?? {}) as Record<string, unknown>;
    refuseUnknown('parameter', given, Object.keys(specNamed(analysis).parameters.shape));
    const choice = parseOptions(backendChoiceSchema, splitWorkOptions(options).own);
    const request = { datasetId: this.#idOf('datasets', dataset), analysis, parameters: given, choice };
    const run = await monitored(options, async (monitor, stopped) => {
      const [id] = (await api.runs.start([request])) as [string];
      const cancel = (): void => void api.runs.cancel({ ids: [id] });
      if (stopped.aborted) cancel();
      stopped.addEventListener('abort', cancel);
      const stopListening = api.onLive(
        (live) => live?.runId === id && live.progress && monitor.report(live.progress),
      );
      return api.runs.ended({ id }).finally(stopListening);
    });
    if (run.status === 'done') return structuredClone(run) as unknown as Run<Name>;
    throw run.failure ? new WeftError(run.failure.code, run.failure.message) : new CancelledError();
  }

  async recommend(run: Reference, user: string, top = USUAL_LIST_LENGTH): Promise<Recommendations> {
    if (!Number.isInteger(top) || top < 1) throw new InputError('`top` must be a whole number from 1.');
    const request = { runId: this.#idOf('runs', run), user: requireText('user', user), top };
    return this.#api.model.recommend(request);
  }

  async vertexValues(run: Reference): Promise<Record<string, CellValue[]>> {
    const runId = this.#idOf('runs', run);
    return this.#api.explorer.runValues({ runId, datasetId: runIn(this.#api.records, runId).datasetId });
  }

  ids(dataset: Reference, domain: Domain): string[] {
    return this.#api.withDataset(this.#idOf('datasets', dataset), (stored) => {
      const { name, kind } = stored.record;
      if (!endpointDomains(kind).includes(domain)) throw new InputError(`${name} has no ${String(domain)}.`);
      return allTexts(stored.ids(domain));
    });
  }

  matrix(dataset: Reference, backend: Backend): Promise<DeviceCsr> {
    return withScope(nativeReleaser, (scope) => {
      if (typeof backend?.uploadCsr !== 'function')
        throw new InputError('`backend` must come from openBackend.');
      const matrix = this.#api.withDataset(this.#idOf('datasets', dataset), (stored) =>
        withHost(undefined, (host) =>
          stored.record.kind === 'graph'
            ? simpleGraph(host, pairsOf(stored)).adjacency
            : groupRows(host, pairsOf(stored), 'last'),
        ),
      );
      return backend.uploadCsr(scope.own(matrix));
    });
  }

  async save(file?: string, options: WorkOptions = {}): Promise<void> {
    const api = this.#api;
    const target = file ?? api.state.file;
    if (target === null) throw new InputError('The project has no file yet. Name one.');
    if (path.extname(requireText('file', target)).toLowerCase() !== PROJECT_EXTENSION)
      throw new InputError(`A project's name ends in ${PROJECT_EXTENSION}, and ${target} does not.`);
    const destination = path.resolve(target);
    await monitored(options, async (monitor) => {
      const wasDiscardable = discardable.delete(api);
      try {
        const { notices } = await api.project.write({ file: destination, isResumable: true }, monitor);
        for (const notice of notices) process.emitWarning(notice, 'WeftWarning');
        discardable.add(api);
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code === 'cancelled' && wasDiscardable) discardable.add(api);
        if (code === 'cancelled' || !api.state.dirty) throw error;
        const remedy = `If the project is closed unsaved, its work is kept for: ${resumeCommand(destination)}`;
        throw new WeftError(code, `${message} ${remedy}`);
      }
    });
  }

  async close(): Promise<void> {
    const api = this.#open;
    this.#open = undefined;
    // A program closes in `finally`, and so also after a save that failed.
    await api?.close({ keepsWork: !discardable.delete(api) && api.state.dirty });
  }

  get #api(): Api {
    if (!this.#open) throw new InputError('The project is closed.');
    return this.#open;
  }

  #idOf(kind: 'datasets' | 'runs', reference: Reference | undefined): string {
    const records: readonly Reference[] = this.#api.records[kind];
    const found = records.find(({ id }) => id === reference?.id);
    if (!found) throw new InputError(`That is not one of this project's ${kind}.`);
    return found.id;
  }
}
