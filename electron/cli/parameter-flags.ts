import { Option, type Command } from 'commander';
import path from 'node:path';
import { z } from 'zod';
import { flagOf, flagWords } from '../common/command-line.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { findProblems, type Descriptor } from '../common/parameters/descriptor.ts';
import { fieldsOf, fieldsThatApply } from '../common/parameters/fields.ts';
import { InputError } from '../common/errors.ts';
import { executorOf } from '../analyses/executors.ts';
import { isLocation, nameOfLocation } from '../common/spark/location.ts';
import { importTestFile } from './data.ts';
import { addOptions, pick, schemaOptions, type Flags } from './flag-values.ts';
import type { CliSession } from './session.ts';

const TEST_DATASET = 'testDataset';
/** Stands for a record until the project is open and its name can be looked up. */
const SOME_ID = 'id';

export function addParameterOptions(command: Command, descriptor: Descriptor): void {
  for (const { name: key, help, advanced, refersTo, fromData, default: usual } of fieldsOf(descriptor)) {
    const group = advanced ? 'Advanced parameters' : 'Parameters';
    const schema = z.toJSONSchema(descriptor.parameters.shape[key], { io: 'input', unrepresentable: 'any' });
    addOptions(
      command,
      group,
      schemaOptions({
        key,
        schema,
        help,
        defaultValue: fromData ? undefined : usual,
        placeholder: refersTo && (refersTo === 'file' ? 'file' : 'name'),
      }),
    );
    if (key === TEST_DATASET) {
      addOptions(command, group, [
        new Option('--test <file>', 'Tests on the rows of this file').conflicts(TEST_DATASET),
      ]);
    }
  }
}

function describeCondition([key, wanted]: [string, unknown]): string {
  if (wanted !== undefined)
    return `with ${[wanted]
      .flat()
      .map((value) => flagWords(key, value).join(' '))
      .join(' or ')}`;
  return `without ${key === TEST_DATASET ? '--test or ' : ''}${flagOf(key)}`;
}

/** The parameters among the flags. Those that refer to a dataset or a run still hold its name. */
export function givenParameters(descriptor: Descriptor, flags: Flags): Flags {
  const known = fieldsOf(descriptor);
  const given = pick(
    flags,
    known.map(({ name }) => name),
  );
  const label = known.find(({ refersTo }) => refersTo === 'vertex-attribute');
  if (label && flags.label !== undefined) given[label.name] ??= flags.label;
  return given;
}

/** Throws what the run would, in the words of the command line, before any data is read. */
export function checkParameters(descriptor: Descriptor, given: Flags, flags: Flags): void {
  const known = fieldsOf(descriptor);
  const trial: Flags = flags.test === undefined ? { ...given } : { ...given, [TEST_DATASET]: SOME_ID };
  for (const { name: key, refersTo } of known) {
    if (key in trial && (refersTo === 'dataset' || refersTo === 'run')) trial[key] = SOME_ID;
  }
  const problems = findProblems(descriptor, trial).map(({ parameter, message }) =>
    parameter ? `${flagOf(parameter)}: ${message}.` : `${message}.`,
  );
  if (problems.length > 0) throw new InputError(problems.join(' '));

  const applying = fieldsThatApply(known, trial);
  // A seed is a common option, which any command takes.
  const idle = known.find(
    (field) => field.name in trial && field.name !== 'seed' && !applying.includes(field),
  );
  if (!idle) return;
  const conditions = Object.entries(idle.onlyWhen ?? {}).map(describeCondition);
  throw new InputError(`${flagOf(idle.name)} applies only ${conditions.join(' and ')}.`);
}

/** Throws what the chosen executor would, naming the flags that help, before any data is read. */
export function checkExecutor(descriptor: Descriptor, given: Flags, data: string, session: CliSession): void {
  const source = isLocation(data)
    ? { name: nameOfLocation(data), isLocation: true }
    : { name: data, isLocation: false };
  const problems = executorOf(session.choice)
    .obstacles(descriptor, given, source)
    .map(({ message, remedy = {} }) => {
      const words = Object.entries(remedy).flatMap(([key, value]) =>
        value === undefined ? [] : flagWords(key, value),
      );
      return words.length > 0 ? `${message} Try ${words.join(' ')}.` : message;
    });
  if (problems.length > 0) throw new InputError(problems.join(' '));
}

export type Lookup = (kind: 'dataset' | 'run', name: string) => string | Promise<string>;

export function idsIn(session: CliSession): Lookup {
  return async (kind, name) =>
    (await (kind === 'run' ? session.runNamed(name) : session.datasetNamed(name))).id;
}

/** With an id for each name of a dataset or a run, and the whole path of each file. */
export async function lookUp(descriptor: Descriptor, given: Flags, lookup: Lookup): Promise<Flags> {
  const found = { ...given };
  for (const { name, refersTo } of fieldsOf(descriptor)) {
    const value = given[name];
    if (typeof value !== 'string') continue;
    if (refersTo === 'file') found[name] = path.resolve(value);
    if (refersTo === 'dataset' || refersTo === 'run') found[name] = await lookup(refersTo, value);
  }
  return found;
}

/** Turns names into ids, and imports the `--test` file. */
export async function resolveParameters(
  descriptor: Descriptor,
  given: Flags,
  dataset: DatasetRecord,
  session: CliSession,
): Promise<Flags> {
  const resolved = await lookUp(descriptor, given, idsIn(session));
  const { test } = session.flags;
  if (typeof test === 'string') resolved[TEST_DATASET] = (await importTestFile(session, test, dataset)).id;
  return resolved;
}
