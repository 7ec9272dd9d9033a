import path from 'node:path';
import { z } from 'zod';
import { rangeSchema, type Axis } from '../analyses/experiments/axis.ts';
import type { Comparison } from '../analyses/recommenders/compare/answers.ts';
import { comparisonRequestSchema, type ComparisonRequest } from '../analyses/recommenders/compare/request.ts';
import { backendChoiceSchema, type BackendChoice } from '../common/backend/device.ts';
import type { DeviceCsr } from '../common/backend/handles.ts';
import { endpointDomains, type DatasetRecord, type Domain } from '../common/dataset.ts';
import { allTexts } from '../common/datasets/text-pages.ts';
import { goalFor, impliedGoal } from '../analyses/recommenders/best/suggestion.ts';
import { specNamed } from '../analyses/specs.ts';
import { InputError, toFailure, WeftError } from '../common/errors.ts';
import type { CellValue } from '../common/conditions/columns.ts';
import {
  attributeEditsSchema,
  importOptionsSchema,
  type AttributeEdits,
  type ImportQuestion,
} from '../common/import/options.ts';
import { PROJECT_EXTENSION } from '../common/project/manifest.ts';
import {
  restrictionSchema,
  listRequestSchema,
  type GivenRating,
  type ListRequest,
  type NewUserRecommendations,
  type PairScores,
  type Recommendations,
  type SimilarItems,
} from '../analyses/recommenders/questions/answers.ts';
import { datasetFilterSchema, type DatasetFilter } from '../common/datasets/filter.ts';
import type { ExportOffer } from '../common/export.ts';
import { pairsOptionsSchema } from '../common/import/pairs.ts';
import type { WrittenTable } from '../common/table.ts';
import type { RunRecord } from '../common/run.ts';
import { resumeCommand } from '../common/project/state.ts';
import { openApi, type Api } from '../engine/api/api.ts';
import { uploadMatrix } from '../engine/api/in-thread.ts';
import { optionsOf, parseOptions, refuseUnknown, requireText, splitWorkOptions } from './checks.ts';
import type {
  AllListsOptions,
  AnalysisName,
  AnalysisParameters,
  Backend,
  BackendOptions,
  ExportOptions,
  FilterOptions,
  ListOptions,
  LoadOptions,
  PairsOptions,
  Project,
  Reference,
  Run,
  Sweep,
  SweepPlan,
  WorkOptions,
} from './types.ts';
import { endedRuns, monitored } from './work.ts';

const csvShape = { exact: z.boolean().optional(), bom: z.boolean().optional() };
const loadSchema = importOptionsSchema.extend({
  ...datasetFilterSchema.shape,
  threads: backendChoiceSchema.shape.threads,
});
const filterSchema = datasetFilterSchema.extend(
  importOptionsSchema.pick({ name: true, directed: true }).shape,
);
const listSchema = restrictionSchema.extend(listRequestSchema.omit({ restriction: true }).shape);
const pairsSchema = pairsOptionsSchema.extend({ ...csvShape, out: z.string().optional() });
const exportSchema = backendChoiceSchema.extend({
  ...csvShape,
  from: z.object({ id: z.string() }).optional(),
  what: z.string().optional(),
});

function filterIn(options: object): DatasetFilter | undefined {
  const filter = datasetFilterSchema.parse(options);
  return Object.values(filter).some((part) => part !== undefined) ? filter : undefined;
}

function parametersOf(analysis: string, given: unknown): Record<string, unknown> {
  refuseUnknown('parameter', given ?? {}, Object.keys(specNamed(analysis).parameters.shape));
  return { ...(given as object) };
}

function axisOf(parameter: string, values: unknown): Axis {
  if (Array.isArray(values)) return { parameter, values };
  const range = rangeSchema.safeParse(values).data;
  if (!range)
    throw new InputError(`\`vary.${parameter}\` must be a list or a range, such as { from: 1, to: 8 }.`);
  return { parameter, ...range };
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
    const api = openApi({ syncsLate: true });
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

  async load(file: string, given: LoadOptions = {}): Promise<DatasetRecord> {
    const { threads, ...own } = optionsOf(loadSchema, given);
    const request = { file: requireText('file', file), options: own, filter: filterIn(own), threads };
    this.#api.wakeDevice();
    const outcome = await monitored(given, (monitor) => this.#api.import.file(request, monitor));
    if ('question' in outcome) throw refusal(outcome.question);
    return structuredClone(outcome.record);
  }

  async filter(dataset: Reference, given: FilterOptions): Promise<DatasetRecord> {
    const { name, directed, ...own } = optionsOf(filterSchema, given);
    const request = { datasetId: this.#idOf('datasets', dataset), name, directed, filter: filterIn(own) };
    if (!request.filter && directed === undefined) throw new InputError('Give a filter, or `directed`.');
    return structuredClone(await monitored(given, (monitor) => this.#api.dataset.filter(request, monitor)));
  }

  async editAttributes(dataset: Reference, given: AttributeEdits & WorkOptions): Promise<DatasetRecord> {
    const [api, id] = [this.#api, this.#idOf('datasets', dataset)];
    const edits = optionsOf(attributeEditsSchema, given);
    const outcome = await monitored(given, (monitor) =>
      api.attributes.edit({ datasetId: id, edits }, monitor),
    );
    if ('question' in outcome) throw refusal(outcome.question);
    return this.datasets.find((record) => record.id === id)!;
  }

  async run<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    parameters?: AnalysisParameters<Name>,
    options: BackendOptions & WorkOptions = {},
  ): Promise<Run<Name>> {
    const request = {
      ...this.#subject(dataset, analysis, options),
      parameters: parametersOf(analysis, parameters),
    };
    if (analysis === 'best') {
      const { datasetId, parameters: given } = request;
      given.goal = impliedGoal(given) ?? goalFor(await this.#api.dataset.advice({ datasetId }));
    }
    const [run] = await endedRuns(this.#api, options, () => this.#api.runs.start([request]));
    return run as Run<Name>;
  }

  async best(
    dataset: Reference,
    parameters: AnalysisParameters<'best'> = {},
    options: BackendOptions & WorkOptions = {},
  ): Promise<Run<'best'>> {
    return this.run(dataset, 'best', parameters, options);
  }

  async sweep<Name extends AnalysisName>(
    dataset: Reference,
    analysis: Name,
    plan: SweepPlan<Name>,
    options: BackendOptions & WorkOptions = {},
  ): Promise<Sweep<Name>> {
    const api = this.#api;
    refuseUnknown('option', plan, ['vary', 'fixed', 'random', 'searchSeed', 'seeds', 'allFolds']);
    const { random: trials, searchSeed, seeds, allFolds } = plan;
    const fixed = parametersOf(analysis, plan.fixed);
    const axes = Object.entries(parametersOf(analysis, plan.vary)).map(([name, values]) =>
      axisOf(name, values),
    );
    if (allFolds && seeds !== undefined) throw new InputError('Give `allFolds` or `seeds`, and not both.');
    const random = trials === undefined ? undefined : { trials, seed: searchSeed };
    const repeat = allFolds ? ('folds' as const) : seeds === undefined ? undefined : { seeds };
    const request = { ...this.#subject(dataset, analysis, options), fixed, axes, random, repeat };
    const runs = await endedRuns(api, options, async () => (await api.sweep.start(request)).ids);
    const { summary } = await api.sweep.summary(runs[0]!.sweep!);
    const winner = runs.find(({ name }) => name === (summary.best?.retrained[0] ?? summary.best?.runs[0]));
    return { ...summary, winner: (winner ?? null) as Run<Name> | null };
  }

  async compare(first: Reference, second: Reference, options: ComparisonRequest = {}): Promise<Comparison> {
    const runIds: [string, string] = [this.#idOf('runs', first), this.#idOf('runs', second)];
    return this.#api.compare.runs({ runIds, ...parseOptions(comparisonRequestSchema, options) });
  }

  async refit(run: Reference, options: BackendOptions & WorkOptions = {}): Promise<RunRecord> {
    const request = { runId: this.#idOf('runs', run), choice: optionsOf(backendChoiceSchema, options) };
    const [refitted] = await endedRuns(this.#api, options, async () => [
      await this.#api.model.refit(request),
    ]);
    return refitted!;
  }

  async recommend(
    run: Reference,
    user: string,
    options: number | ListOptions = {},
  ): Promise<Recommendations> {
    const list = this.#list(run, typeof options === 'number' ? { top: options } : options);
    return this.#api.model.recommend({ ...list, user: requireText('user', user) });
  }

  async recommendToNewUser(
    run: Reference,
    ratings: GivenRating[],
    options: ListOptions = {},
  ): Promise<NewUserRecommendations> {
    return this.#api.model.recommendToNewUser({ ...this.#list(run, options), ratings });
  }

  async similar(run: Reference, item: string, options: ListOptions = {}): Promise<SimilarItems> {
    return this.#api.model.similar({ ...this.#list(run, options), item: requireText('item', item) });
  }

  async recommendToAll(run: Reference, file: string, given: AllListsOptions = {}): Promise<WrittenTable> {
    const { exact, bom, backend, threads, ...list } = splitWorkOptions(given).own as AllListsOptions;
    const out = { file: requireText('file', file), exact, byteOrderMark: bom };
    const request = { ...this.#list(run, list), choice: { backend, threads }, out };
    return monitored(given, (monitor) => this.#api.model.writeTopLists(request, monitor));
  }

  async scorePairs(run: Reference, file: string, given: PairsOptions = {}): Promise<PairScores> {
    const { out, exact, bom, ...options } = optionsOf(pairsSchema, given);
    const request = {
      runId: this.#idOf('runs', run),
      source: { file: requireText('file', file), options },
      ...(out === undefined
        ? { keep: Number.MAX_SAFE_INTEGER }
        : { keep: 0, out: { file: out, exact, byteOrderMark: bom } }),
    };
    const scores = await monitored(given, (monitor) => this.#api.model.scorePairs(request, monitor));
    if ('question' in scores) throw refusal(scores.question);
    return scores;
  }

  async exports(from?: Reference): Promise<ExportOffer[]> {
    return this.#api.export.offers({ subjectId: from?.id });
  }

  async export(file: string, given: ExportOptions = {}): Promise<{ files: string[]; notices: string[] }> {
    const { from, what, exact, bom, ...choice } = optionsOf(exportSchema, given);
    const request = {
      file: requireText('file', file),
      subjectId: from?.id,
      name: what,
      exact,
      byteOrderMark: bom,
      choice,
    };
    const written = await monitored(given, (monitor) => this.#api.export.write(request, monitor));
    if (!written.rivals) return { files: written.files, notices: written.notices };
    const rivals = written.rivals.map((rival) => rival.from).join(' or ');
    if (rivals) throw new InputError(`Choose with \`from\`: ${rivals}.`);
    const wanted = what === undefined ? 'nothing' : `no "${what}"`;
    throw new InputError(`There is ${wanted} to export as ${file}. \`exports\` lists what there is.`);
  }

  async vertexValues(run: Reference): Promise<Record<string, CellValue[]>> {
    const runId = this.#idOf('runs', run);
    return this.#api.explorer.runValues({
      runId,
      datasetId: this.#api.records.runs.find(({ id }) => id === runId)!.datasetId,
    });
  }

  ids(dataset: Reference, domain: Domain): string[] {
    return this.#api.withDataset(this.#idOf('datasets', dataset), (stored) => {
      const { name, kind } = stored.record;
      if (!endpointDomains(kind).includes(domain)) throw new InputError(`${name} has no ${String(domain)}.`);
      return allTexts(stored.ids(domain));
    });
  }

  async matrix(dataset: Reference, backend: Backend): Promise<DeviceCsr> {
    if (typeof backend?.uploadCsr !== 'function')
      throw new InputError('`backend` must come from openBackend.');
    return uploadMatrix(this.#api, this.#idOf('datasets', dataset), backend);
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

  #subject(
    dataset: Reference,
    analysis: string,
    options: WorkOptions,
  ): { datasetId: string; analysis: string; choice: BackendChoice } {
    return {
      choice: optionsOf(backendChoiceSchema, options),
      datasetId: this.#idOf('datasets', dataset),
      analysis,
    };
  }

  #list(run: Reference, options: ListOptions): Partial<ListRequest> & { runId: string } {
    const { top, explain, includeSeen, ...restriction } = parseOptions(listSchema, options);
    const isRestricted = Object.values(restriction).some((part) => part !== undefined);
    return {
      runId: this.#idOf('runs', run),
      top,
      explain,
      includeSeen,
      ...(isRestricted && { restriction }),
    };
  }

  #idOf(kind: 'datasets' | 'runs', reference: Reference | undefined): string {
    const records: readonly Reference[] = this.#api.records[kind];
    const found = records.find(({ id }) => id === reference?.id);
    if (!found) throw new InputError(`That is not one of this project's ${kind}.`);
    return found.id;
  }
}
