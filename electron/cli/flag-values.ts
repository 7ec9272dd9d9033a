import { Option, type Command } from 'commander';
import { z } from 'zod';
import { readNumber } from '../analyses/experiments/axis.ts';
import { flagOf } from '../common/command-line.ts';
import { InputError } from '../common/errors.ts';
import { tableFormatOf } from '../common/export.ts';
import { parseNamed } from '../common/plain-issues.ts';
import { checkWritable } from '../system/replace-file.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What commander parsed, by each flag's camel-case name. */
export type Flags = Record<string, unknown>;

/** Stands for null while commander holds it, which would turn null into empty text. */
const NONE = Symbol('none');

export function flagsOf(command: Command): Flags {
  const flags = Object.entries(command.optsWithGlobals());
  return Object.fromEntries(flags.map(([key, value]) => [key, value === NONE ? null : value]));
}

function alternatives(schema: JsonSchema): JsonSchema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ?? [schema];
}

/** Text that is not of the schema's type stays text, so that validation names the flag and what it needs. */
function readValue(text: string, schema: JsonSchema): unknown {
  const kinds = alternatives(schema);
  const kind = (...types: string[]): JsonSchema | undefined =>
    kinds.find(({ type }) => types.includes(String(type)));
  if (kind('null') && text === 'none') return null;
  if (kind('string') && !kind('string')?.enum && kind('string')?.const === undefined) return text;
  if (kind('number', 'integer') && typeof readNumber(text) === 'number') return Number(text);
  if (kind('array', 'object') && /^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  const items = kind('array')?.items;
  return items ? text.split(',').map((item) => readValue(item.trim(), items as JsonSchema)) : text;
}

function placeholder(schema: JsonSchema): string {
  const [{ type, enum: choices }] = alternatives(schema) as [JsonSchema];
  if (choices) return choices.join('|');
  return { integer: 'n', number: 'x', array: 'list', object: 'json' }[String(type)] ?? 'text';
}

export interface FlagDescription {
  key: string;
  schema: JsonSchema;
  help: string;
  defaultValue?: unknown;
  placeholder?: string;
}

/** A flag that is not given has no value, so that defaults stay the schema's own business. */
export function schemaOptions({ key, schema, help, defaultValue, ...flag }: FlagDescription): Option[] {
  const name = flagOf(key);
  if (key === 'where') return [repeatedOption('--where <condition>', help)];
  if (alternatives(schema)[0]!.type === 'boolean') {
    const on = new Option(name, help).hideHelp(defaultValue === true);
    const off = new Option(
      name.replace('--', '--no-'),
      defaultValue === true ? `Turns off what ${name} does by default. ${help}` : `The opposite of ${name}`,
    );
    return [on, off.hideHelp(defaultValue === false)];
  }
  const hint = defaultValue === undefined ? '' : ` (default: ${String(defaultValue)})`;
  const option = new Option(`${name} <${flag.placeholder ?? placeholder(schema)}>`, help + hint);
  return [option.argParser((text) => readValue(text, schema) ?? NONE)];
}

/** Adds those whose names the command has not used already, and returns their names. */
export function addOptions(command: Command, group: string, options: Option[]): string[] {
  const taken = new Set(command.options.map((option) => option.attributeName()));
  const free = options.filter((option) => !taken.has(option.attributeName()));
  for (const option of free) command.addOption(option.helpGroup(`${group}:`));
  return free.map((option) => option.attributeName());
}

export function pick(flags: Flags, keys: string[]): Flags {
  return Object.fromEntries(keys.filter((key) => flags[key] !== undefined).map((key) => [key, flags[key]]));
}

/** Checks flags against the schema of the options that they are named after. */
export function parseFlags<Schema extends z.ZodType>(schema: Schema, given: Flags): z.output<Schema> {
  return parseNamed(schema, given, ([key]) => flagOf(String(key)));
}

export function wholeNumber(
  flag: string,
  least = 0,
  most = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
    throw new InputError(`${flag} needs a whole number ${range}, and was given "${text}".`);
  };
}

/** For a command's own flags: `countOption('--top <n>', 'How many to print', 1)`. */
export function countOption(flags: string, help: string, least?: number, most?: number): Option {
  const option = new Option(flags, help);
  return option.argParser(wholeNumber(option.long!, least, most));
}

/** For a flag that may be given several times. */
export function repeatedOption(
  flags: string,
  help: string,
  read: (text: string) => unknown = String,
): Option {
  return new Option(flags, help).argParser((text, earlier: unknown[] = []) => [...earlier, read(text)]);
}

/** Checks the name of a table to write, before any work is done. */
export function tableFile(file: string): string {
  tableFormatOf(file);
  checkWritable(file);
  return file;
}

export function outOption(what: string): Option {
  return new Option('--out <file>', `Write ${what} to an .xlsx, .csv or .parquet file`).argParser(tableFile);
}
