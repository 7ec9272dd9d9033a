import type { DropdownOption } from 'naive-ui';
import { h } from 'vue';
import type { DatasetRecord } from '../electron/common/dataset.ts';
import type { RunRecord } from '../electron/common/run.ts';
import { applicable, applicableToDataset, contributions, type Action } from './feature.ts';
import { once } from './once.ts';

/** An action with its dataset or run already given. */
export type BoundAction = Omit<Action<void>, 'when'>;

export interface MenuAtPoint {
  x: number;
  y: number;
  actions: BoundAction[];
}

function bind<Subject extends { id: string }>(actions: Action<Subject>[], subject: Subject): BoundAction[] {
  return actions.map((action) => ({
    ...action,
    perform: () => once(`${action.label} ${subject.id}`, () => action.perform(subject)),
  }));
}

export function actionsOn(subject: DatasetRecord | RunRecord): BoundAction[] {
  return 'analysis' in subject
    ? bind(applicable(contributions('runActions'), subject), subject)
    : bind(applicableToDataset(contributions('datasetActions'), subject), subject);
}

/** Each option's key is its action's position. */
export function menuOptions(actions: BoundAction[]): DropdownOption[] {
  return actions.map(({ label, icon }, key) => ({ key, label, icon: icon && (() => h(icon, { size: 15 })) }));
}
