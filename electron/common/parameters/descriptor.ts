import { z } from 'zod';
import type { DatasetKind, DatasetRecord } from '../dataset.ts';
import { InputError } from '../errors.ts';
import { explainIssue } from '../plain-issues.ts';

/** What the form and the command line know of a parameter, beyond its schema. */
export interface ParameterInfo {
  title: string;
  /** One or two sentences that say what it does and when to change it. */
  help: string;
  /** For the form, where the help can say just what applies. */
  helpFor?(dataset: DatasetRecord, values: Record<string, unknown>): string;
  /** Folded away in the form. */
  advanced?: boolean;
  /** The value is the id of another dataset or of a run, the name of an attribute, or a path. */
  refersTo?: 'dataset' | 'run' | 'vertex-attribute' | 'edge-attribute' | 'file';
  /** Applies only while these other parameters have these values, or one of a list of them. */
  onlyWhen?: Record<string, unknown>;
  /** Its default comes from the data, and `help` says how. */
  fromData?: boolean;
  /** For a number with no fixed default: a common value, around which a sweep can start. */
  typical?: number;
  /** Words for an enum's values. */
  choices?: Record<string, string>;
}

export const parameterInfo = z.registry<ParameterInfo>();

export function parameter<Schema extends z.ZodType>(schema: Schema, info: ParameterInfo): Schema {
  parameterInfo.add(schema, info);
  return schema;
}

/** Drives an analysis's form, validation, command-line flags and saved runs. */
export interface Descriptor<
  Parameters extends z.ZodObject = z.ZodObject,
  Result extends z.ZodType = z.ZodType,
> {
  /** The command's name, and the run's `analysis`. */
  name: string;
  /** As the form lists it. Its runs are named by this and a number. */
  label: string;
  summary: string;
  datasetKind: DatasetKind;
  parameters: Parameters;
  result: Result;
  /** Defaults that suit this dataset, over the schema's. Whatever is `given` stays as it is. */
  defaultsFor?(dataset: DatasetRecord, given: Record<string, unknown>): Partial<z.output<Parameters>>;
  /** Why a run with these parameters cannot start on this dataset, and what to do about it. */
  obstacle?(dataset: DatasetRecord, parameters: z.output<Parameters>): string | undefined;
  /** Whether a run on a graph tells an arc from its reverse. Without this, none does. */
  followsArcs?(parameters: z.output<Parameters>): boolean;
}

/** A remedy is the parameters that remove the obstacle. An undefined value clears its parameter. */
export type SparkRule = [applies: unknown, message: string, remedy?: Record<string, unknown>];

export type ParametersOf<D extends Descriptor> = z.output<D['parameters']>;
export type ResultOf<D extends Descriptor> = z.output<D['result']>;

/** Exact at any size, so in decimal. */
export const exactCountSchema = z.string().regex(/^\d+$/);

export const seedParameter = parameter(z.int().min(0).max(0xffffffff).default(1), {
  title: 'Seed',
  help: 'Fixes every random choice, so that the run can be repeated.',
  advanced: true,
});

export interface ParameterProblem {
  /** Absent when the problem lies between several parameters. */
  parameter?: string;
  message: string;
}

export function findProblems(descriptor: Descriptor, given: unknown): ParameterProblem[] {
  const issues = descriptor.parameters.safeParse(given, { error: explainIssue }).error?.issues ?? [];
  return issues.map(({ path, message }) => {
    const name = String(path[0]);
    const schema = descriptor.parameters.shape[name] as z.ZodType | undefined;
    if (!schema) return { message };
    return { parameter: name, message: `${parameterInfo.get(schema)?.title ?? name} ${message}` };
  });
}

/** Fills in the defaults, or throws an error that names each parameter at fault. */
export function parseParameters<D extends Descriptor>(descriptor: D, given: unknown): ParametersOf<D> {
  const problems = findProblems(descriptor, given);
  if (problems.length > 0) throw new InputError(problems.map(({ message }) => `${message}.`).join(' '));
  return descriptor.parameters.parse(given) as ParametersOf<D>;
}

/** What was given, over the defaults that the descriptor chooses for this dataset. */
export function withDefaultsFor(
  descriptor: Descriptor,
  dataset: DatasetRecord,
  given: Record<string, unknown> = {},
): Record<string, unknown> {
  const entries = [descriptor.defaultsFor?.(dataset, given) ?? {}, given].flatMap(Object.entries);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function refuseObstacle(
  descriptor: Descriptor,
  dataset: DatasetRecord,
  parameters: Record<string, unknown>,
): void {
  const obstacle = descriptor.obstacle?.(dataset, parameters);
  if (obstacle !== undefined) throw new InputError(obstacle);
}

/** A form's values after an edit. One that was at its default follows that default, as it would if left unsaid. */
export function afterEdit(
  descriptor: Descriptor,
  dataset: DatasetRecord,
  before: Record<string, unknown>,
  edited: Record<string, unknown>,
): Record<string, unknown> {
  const [was, now] = [before, edited].map((values) => descriptor.defaultsFor?.(dataset, values) ?? {});
  const following = Object.entries(now!).filter(
    ([name]) => before[name] === was![name] && edited[name] === before[name],
  );
  return { ...edited, ...Object.fromEntries(following) };
}
