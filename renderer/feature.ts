import type { Component } from 'vue';
import type { DatasetRecord } from '../electron/common/dataset.ts';
import type { Command } from '../electron/common/bridge.ts';
import type { RunRecord } from '../electron/common/run.ts';

/** Whatever is listed among other features' things. */
interface Placed {
  /** Lower comes first; 50 by default. */
  order?: number;
}

export interface Tab<Subject> extends Placed {
  id: string;
  title: string;
  /** Gets the prop `dataset` on a dataset's page, and `run` on a run's. */
  component: Component;
  /** Only these are offered for a dataset that is a location on a cluster. */
  needsNoRows?: boolean;
  when?(subject: Subject): boolean;
}

/** Appears in the sidebar's context menu and in the page header's menu. */
export interface Action<Subject> extends Placed {
  label: string;
  icon?: Component;
  /** Gets a button of its own in the header. */
  prominent?: boolean;
  /** A `KeyboardEvent.key` that does it while the sidebar has the focus, such as `F2`. */
  key?: string;
  /** As for a tab. */
  needsNoRows?: boolean;
  when?(subject: Subject): boolean;
  perform(subject: Subject): unknown;
}

/** Fills the main pane after `useNavigation().show({ kind: 'page', id, props })`. */
export interface Page extends Placed {
  id: string;
  component: Component;
  /** Gives it a link at the foot of the sidebar. */
  link?: { title: string; icon: Component; when?(): boolean };
}

/** A question that the overview of a dataset offers until it has a run. */
export interface FirstStep extends Action<DatasetRecord> {
  /** What the user will get. */
  text: string;
}

export interface RunDraft {
  dataset: DatasetRecord;
  analysis: string;
  parameters: Record<string, unknown>;
}

/** What a feature adds to the screens of one analysis. */
export interface AnalysisScreens {
  /** Replaces the screen that follows from the spec. Gets `run`, once that has a result or any history. */
  result?: Component;
  /** The result view is shown from the start instead, and has its own words for a run with no result. */
  early?: boolean;
  /** Once its run has a history, a stop keeps what it has found. The button calls it this. */
  stopKeeps?: string;
  /** Replaces the generated fields. Gets `dataset`, `problems`, a `draftKey` to keep more under, and the parameters as `v-model`. */
  form?: Component;
  /** Each replaces one parameter's control. Gets `dataset`, `parameters`, `problem`, and the value as `v-model`. */
  fields?: Record<string, Component>;
  /** False holds Start back, while the form is still choosing for the user. */
  isSettled?(parameters: Record<string, unknown>): boolean;
  /** Follows the estimate of memory, where that is not the whole of it. */
  memoryNote?: string;
  /** What the form starts on, for parameters that have no default. */
  example?: Record<string, unknown>;
}

export type CommandHandlers = {
  [Name in Command['name']]?: (command: Command & { name: Name }) => unknown;
};

/** The default export of `features/NAME/feature.ts`. An error thrown by any part is shown to the user. */
export interface Feature {
  /** By the descriptor's name. */
  analyses?: Record<string, AnalysisScreens>;
  datasetTabs?: Tab<DatasetRecord>[];
  runTabs?: Tab<RunRecord>[];
  datasetActions?: Action<DatasetRecord>[];
  firstSteps?: FirstStep[];
  runActions?: Action<RunRecord>[];
  /** Shown above the new-run form. Each gets `dataset`, and the chosen analysis as `v-model:analysis`. */
  newRunNotices?: Component[];
  /** Buttons beside the form's Start, enabled while its parameters are valid. */
  formActions?: Action<RunDraft>[];
  pages?: Page[];
  /** Always mounted, before the project arrives: dialogs, and anything that must listen from the start. */
  overlays?: Component[];
  /** Sections under the welcome screen's buttons. */
  welcome?: (Placed & { component: Component })[];
  /** Sections of the Devices page, each a card. */
  deviceSections?: (Placed & { component: Component })[];
  commands?: CommandHandlers;
}

type PlacedKind =
  | 'datasetTabs'
  | 'runTabs'
  | 'datasetActions'
  | 'firstSteps'
  | 'runActions'
  | 'formActions'
  | 'pages'
  | 'welcome'
  | 'deviceSections';

const DEFAULT_ORDER = 50;
const installed: Feature[] = [];
export const features: readonly Feature[] = installed;

export function defineFeature(feature: Feature): Feature {
  return feature;
}

export function installFeatures(found: Feature[]): void {
  installed.push(...found);
}

export function contributions<Kind extends PlacedKind>(kind: Kind): NonNullable<Feature[Kind]> {
  const all = features.flatMap((feature): Placed[] => feature[kind] ?? []);
  return all.sort((a, b) => (a.order ?? DEFAULT_ORDER) - (b.order ?? DEFAULT_ORDER)) as NonNullable<
    Feature[Kind]
  >;
}

export function applicable<Subject, Item extends { when?(subject: Subject): boolean }>(
  items: Item[],
  subject: Subject,
): Item[] {
  return items.filter((item) => item.when?.(subject) ?? true);
}

export function applicableToDataset<Item extends Tab<DatasetRecord> | Action<DatasetRecord>>(
  items: Item[],
  dataset: DatasetRecord,
): Item[] {
  return applicable(items, dataset).filter(({ needsNoRows }) => needsNoRows || !dataset.location);
}

export function screensOf(analysis: string): AnalysisScreens {
  return Object.assign({}, ...features.map((feature) => feature.analyses?.[analysis])) as AnalysisScreens;
}
