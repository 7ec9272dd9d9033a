import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { toFailure } from '../../../electron/common/errors.ts';
import type { ImportOptions, ImportQuestion, SideTable } from '../../../electron/common/import/options.ts';
import {
  endpointOptions,
  roleNames,
  type ImportPreview,
  type Role,
} from '../../../electron/common/import/preview.ts';
import type { Progress } from '../../../electron/common/progress.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useNavigation, type View } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { correctedRoles, type Corrections } from './corrections.ts';

const roleOptions = ['user', 'item', 'source', 'target', 'value', 'time'];

export interface SideChoice extends SideTable {
  /** Makes it the graph's node table. */
  addsVertices?: boolean;
}

/** The wizard. It lives here and not in its page, so that an import goes on while the user looks elsewhere. */
export const useImport = defineStore('import', () => {
  const navigation = useNavigation();
  /** The first is being imported, and the others wait their turn. */
  const files = ref<string[]>([]);
  const options = ref<ImportOptions>({});
  const name = ref('');
  const roles = ref<Role[]>([]);
  const sides = ref<SideChoice[]>([]);
  const preview = shallowRef<ImportPreview>();
  const question = shallowRef<ImportQuestion>();
  const problem = ref<string>();
  const activity = ref<'previewing' | 'importing'>();
  const progress = shallowRef<Progress>();
  let corrections: Corrections | undefined;
  /** The tables of names that came with each waiting file. */
  const companions = new Map<string, string[]>();
  let work: AbortController | undefined;
  /** Whether the question interrupted the import itself, which its answer then starts again. */
  let wasImporting = false;
  let cameFrom: View = { kind: 'welcome' };

  const isShown = (): boolean => navigation.view.kind === 'page' && navigation.view.id === 'import';
  const nodeTable = computed(() =>
    preview.value?.kind === 'graph' ? sides.value.find((side) => side.addsVertices) : undefined,
  );
  const sideTables = computed(() => sides.value.filter((side) => side !== nodeTable.value));
  const missingRoles = computed(() =>
    (['from', 'to'] as const)
      .filter((role) => !roles.value.includes(role))
      .map((role) => roleNames[preview.value?.kind ?? 'ratings'][role]),
  );

  /** Starts one piece of work in place of any other, and shows its failure. */
  async function perform(
    kind: typeof activity.value,
    body: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    work?.abort();
    const mine = (work = new AbortController());
    [activity.value, problem.value, question.value, progress.value] = [kind, undefined, undefined, undefined];
    wasImporting = kind === 'importing';
    try {
      await body(mine.signal);
    } catch (error) {
      const { code, message } = toFailure(error);
      if (work !== mine || code === 'cancelled') return;
      problem.value = message;
      if (kind === 'previewing') preview.value = undefined;
    } finally {
      if (work === mine) activity.value = undefined;
    }
  }

  async function loadPreview(signal: AbortSignal): Promise<void> {
    const outcome = await api.import.preview({ file: files.value[0]!, options: options.value }, { signal });
    if (signal.aborted) return;
    [preview.value, question.value] = [outcome.preview, outcome.question];
    roles.value = outcome.preview ? correctedRoles(outcome.preview, corrections) : [];
    if (corrections) dropRoleQuestion();
    name.value ||= outcome.preview?.name ?? '';
  }

  const refresh = (): Promise<void> => perform('previewing', loadPreview);

  function dropRoleQuestion(): void {
    if (!wasImporting && roleOptions.includes(question.value?.option ?? '')) question.value = undefined;
  }

  function reset(paths: string[]): void {
    [files.value, options.value, name.value, sides.value, preview.value] = [paths, {}, '', [], undefined];
    corrections = undefined;
    addSides(companions.get(paths[0]!) ?? []);
  }

  /** Puts the data first, whatever the order of the files, and gives it the tables of names among them. */
  function begin(paths: string[]): Promise<void> {
    companions.clear();
    reset(paths);
    return perform('previewing', async (signal) => {
      const groups = paths.length > 1 ? await api.import.arrange({ files: paths }, { signal }) : [];
      if (signal.aborted) return;
      for (const { file, sideTables } of groups) companions.set(file, sideTables);
      if (groups.length > 0) reset([...companions.keys()]);
      await loadPreview(signal);
    });
  }

  async function open(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    if (!isShown()) cameFrom = navigation.view;
    navigation.show({ kind: 'page', id: 'import' });
    if (activity.value === 'importing') files.value.push(...paths);
    else await begin(paths);
  }

  /** Some options change nothing that the preview shows. */
  function change(changes: ImportOptions): Promise<void> | undefined {
    // A column that answered a question is another one in another layout.
    options.value = { ...('layout' in changes ? optionsBesideRoles() : options.value), ...changes };
    return Object.keys(changes).every((key) => ['decimal', 'dateOrder', 'directed'].includes(key))
      ? undefined
      : refresh();
  }

  /** The column that had the role gets this column's in exchange. */
  function assign(column: number, role: Role): void {
    const holder = role === 'attribute' || role === 'ignored' ? -1 : roles.value.indexOf(role);
    if (holder >= 0) roles.value[holder] = roles.value[column]!;
    roles.value[column] = role;
    corrections = { preview: preview.value!, roles: [...roles.value] };
    dropRoleQuestion();
  }

  const swapEnds = (): void => assign(roles.value.indexOf('from'), 'to');

  function optionsBesideRoles(): ImportOptions {
    return Object.fromEntries(Object.entries(options.value).filter(([key]) => !roleOptions.includes(key)));
  }

  function chosenOptions(): ImportOptions {
    const { kind, table } = preview.value!;
    const chosen = {
      ...optionsBesideRoles(),
      kind,
      name: name.value.trim() || undefined,
      nodes: nodeTable.value,
      sideTables: sideTables.value,
    };
    if (!table) return chosen;
    const position = (role: Role): number | null => roles.value.indexOf(role) + 1 || null;
    const [from, to] = endpointOptions[kind];
    const attributes = roles.value.flatMap((role, column) => (role === 'attribute' ? column + 1 : []));
    return {
      ...chosen,
      layout: table.layout,
      rowIds: table.rowIds,
      [from]: position('from'),
      [to]: position('to'),
      value: position('value'),
      time: position('time'),
      attributes,
    };
  }

  function start(): Promise<void> {
    return perform('importing', async (signal) => {
      const onProgress = (now: Progress): void => void (progress.value = now);
      const isValueGuessed =
        options.value.value === undefined &&
        preview.value!.columns[roles.value.indexOf('value')]?.role === 'value';
      const outcome = await api.import.file(
        { file: files.value[0]!, options: chosenOptions(), isValueGuessed },
        { signal, onProgress },
      );
      if ('question' in outcome) return void (question.value = outcome.question);
      if (!isShown() || files.value.length > 1) notify(`Imported ${outcome.record.name}`);
      next({ kind: 'dataset', id: outcome.record.id });
    }).then(() => {
      if ((question.value ?? problem.value) && !isShown()) navigation.show({ kind: 'page', id: 'import' });
    });
  }

  /** Goes on to the next file, or leaves the wizard for `after`. */
  function next(after: View = cameFrom): void {
    cameFrom = after;
    work?.abort();
    if (files.value.length > 1) {
      reset(files.value.slice(1));
      return void refresh();
    }
    const isGone = cameFrom.kind === 'dataset' && !useProject().dataset(cameFrom.id);
    if (isShown()) navigation.show(isGone ? { kind: 'welcome' } : cameFrom);
  }

  function answer(value: unknown): Promise<void> {
    const { table, option } = question.value!;
    const target =
      table === undefined ? options.value : table === 'nodes' ? nodeTable.value! : sideTables.value[table]!;
    Object.assign(target, { [option]: value });
    // An import goes by the roles that are shown.
    if (wasImporting && option === 'value') {
      if (value === null) assign(roles.value.indexOf('value'), 'attribute');
      else assign(Number(value) - 1, 'value');
    }
    return wasImporting ? start() : refresh();
  }

  function addSides(paths: string[]): void {
    files.value = files.value.filter((file, at) => at === 0 || !paths.includes(file));
    for (const file of paths)
      sides.value.push({ file, addsVertices: !sides.value.some((side) => side.addsVertices) });
  }

  function changeSide(side: SideChoice, changes: Partial<SideChoice>): void {
    if (changes.addsVertices) for (const other of sides.value) other.addsVertices = false;
    Object.assign(side, changes);
  }

  /** The one that the user came from, and then the latest. */
  function likeliestDatasets(): string[] {
    const ids = useProject().datasets.flatMap(({ id, location }) => (location ? [] : id));
    const isLeft = (id: string): number => Number(cameFrom.kind === 'dataset' && cameFrom.id === id);
    return ids.reverse().sort((a, b) => isLeft(b) - isLeft(a));
  }

  const cancel = (): void => work?.abort();
  const state = {
    files,
    options,
    name,
    roles,
    sides,
    preview,
    question,
    problem,
    activity,
    progress,
    missingRoles,
  };
  return {
    ...state,
    open,
    begin,
    change,
    assign,
    swapEnds,
    start,
    next,
    answer,
    addSides,
    changeSide,
    likeliestDatasets,
    cancel,
  };
});
