import type { Descriptor } from '../electron/common/parameters/descriptor.ts';
import {
  fieldsOf,
  fieldsThatApply,
  shortTitle,
  valueText,
  type Field,
} from '../electron/common/parameters/fields.ts';
import { parametersOf } from '../electron/analyses/experiments/comparison.ts';
import type { RunRecord } from '../electron/common/run.ts';
import { specOf } from '../electron/analyses/specs.ts';
import { useProject } from './stores/project.ts';

export interface ShownParameter {
  title: string;
  text: string;
  isDefault: boolean;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatMoment(moment: string | number): string {
  const date = new Date(moment);
  return Number.isNaN(date.getTime()) ? String(moment) : dateAndTime.format(date);
}

export function parameterText(field: Field, value: unknown): string {
  const project = useProject();
  return valueText(field, value, (id) => (project.dataset(id) ?? project.run(id))?.name);
}

/** The parameters that had a bearing on the run, in the form's words. */
export function shownParameters(run: RunRecord): ShownParameter[] {
  const descriptor = specOf(run);
  const dataset = useProject().dataset(run.datasetId);
  const fromData = (dataset && descriptor?.defaultsFor?.(dataset, {})) ?? {};
  return fieldsThatApply(descriptor ? fieldsOf(descriptor) : [], run.parameters)
    .filter(({ name }) => run.parameters[name] !== undefined)
    .map((field) => {
      const text = parameterText(field, run.parameters[field.name]);
      return {
        title: field.title,
        text,
        isDefault: text === parameterText(field, fromData[field.name] ?? field.default),
      };
    });
}

/** Each is "Title: value". */
export function changedParameters(run: RunRecord): string[] {
  return shownParameters(run)
    .filter(({ isDefault }) => !isDefault)
    .map(({ title, text }) => `${title}: ${text}`);
}

export function parameterSummary(run: RunRecord): string {
  return changedParameters(run).join(' · ') || 'Defaults';
}

/** "Factors: 32" for each of the fields that had a bearing on the run. */
export function describeRun(descriptor: Descriptor, fields: Field[], run: RunRecord): string[] {
  const parameters = parametersOf(descriptor, run);
  return fields
    .filter(({ name }) => parameters.has(name))
    .map((field) => `${field.title}: ${parameterText(field, parameters.get(field.name))}`);
}

/** "factors 32, λ 0.1", for a narrow place: a title gives way to its symbol, if it has one. */
export function briefly(descriptor: Descriptor, fields: Field[], run: RunRecord): string {
  const short = fields
    .filter(({ name, refersTo }) => refersTo !== 'run' || run.parameters[name] !== undefined)
    .map((field) => ({
      ...field,
      title: shortTitle(field),
    }));
  return describeRun(descriptor, short, run)
    .map((text) => text.replace(': –', ' by default').replace(': ', ' '))
    .join(', ');
}
