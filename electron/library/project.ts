import path from 'node:path';
import { backendChoiceSchema } from '../common/backend/device.ts';
import type { DeviceCsr } from '../common/backend/handles.ts';
import { withScope } from '../common/backend/scope.ts';
import { CancelFlag } from '../common/cancel-flag.ts';
import { endpointDomains, type DatasetRecord, type Domain } from '../common/dataset.ts';
import { allTexts } from '../common/datasets/text-pages.ts';
import { specNamed } from '../analyses/specs.ts';
import { CancelledError, InputError, toFailure, WeftError } from '../common/errors.ts';
import type { VertexValue } from '../common/graphs/vertex-columns.ts';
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
import { editAttributes } from '../engine/datasets/edit-attributes.ts';
import { withDataset, type DatasetRequest } from '../engine/datasets/with-dataset.ts';
import { Engine } from '../engine/api/engine.ts';
import { nativeReleaser } from '../engine/devices/native/addon.ts';
import { withHost } from '../engine/devices/native/host.ts';
import { datasetIn } from '../engine/project/contents.ts';
import { readProjectFile, resumeCommand, writeProjectFile } from '../engine/project/project-files.ts';
import { Project as WorkingProject } from '../engine/project/project.ts';
import { prepareWorkingRoot } from '../engine/project/working/root.ts';
import { groupRows, pairsOf, simpleGraph } from '../engine/devices/native/pair-list.ts';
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
const discardable = new Set<Engine>();
process.once('exit', (status) => {
  if (status === 0) for (const { project } of discardable) project.close();
});

function refusal({ message, option, choices, table }: ImportQuestion): InputError {
  const ways = choices.map(({ label, value }) => `${JSON.stringify(value)} (${label})`).join(' or ');
  return new InputError(
    `${message} Set ${table === undefined ? '' : "that table's "}\`${option}\` to ${ways}.`,
  );
}

/** Records are handed out as copies, so that nothing the caller does to one can reach a saved file. */
export class LibraryProject implements Project {
  #open: Engine | undefined;

  private constructor(engine: Engine) {
    this.#open = engine;
    discardable.add(engine);
  }

  static async open(file: string | undefined, options: WorkOptions): Promise<LibraryProject> {
    const root = prepareWorkingRoot();
    const engine = new Engine(WorkingProject.create(root));
    const project = new LibraryProject(engine);
    if (file === undefined) return project;
    try {
      const read = await monitored(options, (monitor) =>
        readProjectFile(engine, root, requireText('file', file), monitor),
      );
      (await engine.replaceProject(read)).close();
      return project;
    } catch (error) {
      await project.close();
      throw error;
    }
  }

  get datasets(): DatasetRecord[] {
    return structuredClone([...this.#engine.project.contents.datasets]);
  }

  get runs(): RunRecord[] {
    return structuredClone([...this.#engine.project.contents.runs]);
  }

  async load(file: string, given: ImportOptions & WorkOptions = {}): Promise<DatasetRecord> {
    const engine = this.#engine;
    const options = parseOptions(importOptionsSchema, splitWorkOptions(given).own);
    const request = { file: requireText('file', file), options, workingFolder: engine.project.folder };
    const outcome = await monitored(given, (monitor) =>
      engine.perform('files', 'import.file', request, monitor),
    );
    if ('record' in outcome) return structuredClone(this.#engine.project.addDataset(outcome.record));
    throw refusal(outcome.question);
  }

  async editAttributes(dataset: Reference, given: AttributeEdits & WorkOptions): Promise<DatasetRecord> {
    const [engine, id] = [this.#engine, this.#idOf('datasets', dataset)];
    const edits = parseOptions(attributeEditsSchema, splitWorkOptions(given).own);
    const outcome = await monitored(given, (monitor) => editAttributes(engine, id, edits, monitor));
    if ('question' in outcome) throw refusal(outcome.question);
    return structuredClone(datasetIn(engine.project.contents, id));
  }

  async run<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    parameters?: AnalysisParameters<Name>,
    options: BackendOptions & WorkOptions = {},
  ): Promise<Run<Name>> {
    const { runs } = this.#engine;
    const given = (parameters ?? {}) as Record<string, unknown>;
    refuseUnknown('parameter', given, Object.keys(specNamed(analysis).parameters.shape));
    const choice = parseOptions(backendChoiceSchema, splitWorkOptions(options).own);
    const request = { datasetId: this.#idOf('datasets', dataset), analysis, parameters: given, choice };
    const run = await monitored(options, (monitor, stopped) => {
      const { id } = runs.start([request])[0]!;
      stopped.addEventListener('abort', () => runs.cancel([id]));
      const stopListening = runs.onLive(
        (live) => live?.runId === id && live.progress && monitor.report(live.progress),
      );
      return runs.ended(id).finally(stopListening);
    });
    if (run.status === 'done') return structuredClone(run) as unknown as Run<Name>;
    throw run.failure ? new WeftError(run.failure.code, run.failure.message) : new CancelledError();
  }

  async recommend(run: Reference, user: string, top = USUAL_LIST_LENGTH): Promise<Recommendations> {
    if (!Number.isInteger(top) || top < 1) throw new InputError('`top` must be a whole number from 1.');
    const request = { runId: this.#idOf('runs', run), user: requireText('user', user), top };
    return this.#engine.perform('queries', 'model.recommend', {
      ...request,
      project: this.#engine.project.snapshot(),
    });
  }

  async vertexValues(run: Reference): Promise<Record<string, VertexValue[]>> {
    const [project, runId] = [this.#engine.project.snapshot(), this.#idOf('runs', run)];
    const { datasetId } = project.runs.find(({ id }) => id === runId)!;
    return this.#engine.perform('queries', 'explorer.runValues', { project, datasetId, runId });
  }

  ids(dataset: Reference, domain: Domain): string[] {
    return withDataset(this.#request(dataset), (stored) => {
      const { name, kind } = stored.record;
      if (!endpointDomains(kind).includes(domain)) throw new InputError(`${name} has no ${String(domain)}.`);
      return allTexts(stored.ids(domain));
    });
  }

  matrix(dataset: Reference, backend: Backend): Promise<DeviceCsr> {
    return withScope(nativeReleaser, (scope) => {
      if (typeof backend?.uploadCsr !== 'function')
        throw new InputError('`backend` must come from openBackend.');
      const matrix = withDataset(this.#request(dataset), (stored) =>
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
    const engine = this.#engine;
    const target = file ?? engine.project.file;
    if (target === null) throw new InputError('The project has no file yet. Name one.');
    if (path.extname(requireText('file', target)).toLowerCase() !== PROJECT_EXTENSION)
      throw new InputError(`A project's name ends in ${PROJECT_EXTENSION}, and ${target} does not.`);
    const destination = path.resolve(target);
    await monitored(options, async (monitor) => {
      engine.project.setDestination(destination);
      const wasDiscardable = discardable.delete(engine);
      try {
        const { notices } = await writeProjectFile(engine, destination, monitor);
        for (const notice of notices) process.emitWarning(notice, 'WeftWarning');
        discardable.add(engine);
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code === 'cancelled' && wasDiscardable) discardable.add(engine);
        if (code === 'cancelled' || !engine.project.dirty) throw error;
        const remedy = `If the project is closed unsaved, its work is kept for: ${resumeCommand(destination)}`;
        throw new WeftError(code, `${message} ${remedy}`);
      }
    });
  }

  async close(): Promise<void> {
    const engine = this.#open;
    this.#open = undefined;
    if (!engine) return;
    await engine.close();
    // A program closes in `finally`, and so also after a save that failed.
    if (discardable.delete(engine) || !engine.project.dirty) engine.project.close();
    else await engine.project.leave();
  }

  get #engine(): Engine {
    if (!this.#open) throw new InputError('The project is closed.');
    return this.#open;
  }

  #idOf(kind: 'datasets' | 'runs', reference: Reference | undefined): string {
    const records: readonly Reference[] = this.#engine.project.contents[kind];
    const found = records.find(({ id }) => id === reference?.id);
    if (!found) throw new InputError(`That is not one of this project's ${kind}.`);
    return found.id;
  }

  #request(dataset: Reference): DatasetRequest {
    return { project: this.#engine.project.snapshot(), datasetId: this.#idOf('datasets', dataset) };
  }
}
