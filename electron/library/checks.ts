import type { z } from 'zod';
import { InputError, toFailure, WeftError } from '../common/errors.ts';
import { parseNamed } from '../common/plain-issues.ts';
import type { WorkOptions } from './types.ts';

function requireObject(what: string, given: unknown): asserts given is object {
  if (typeof given !== 'object' || given === null) throw new InputError(`The ${what}s must be an object.`);
}

/** A schema would drop a misspelt name without a word. */
export function refuseUnknown(what: string, given: unknown, known: string[]): void {
  requireObject(what, given);
  const stranger = Object.keys(given).find((key) => !known.includes(key));
  if (stranger !== undefined)
    throw new InputError(`There is no ${what} "${stranger}". There are: ${known.join(', ')}.`);
}

export function parseOptions<Schema extends z.ZodObject>(schema: Schema, given: unknown): z.output<Schema> {
  refuseUnknown('option', given, Object.keys(schema.shape));
  return parseNamed(schema, given, (path) => path.join('.'));
}

/** Parts the options that every long call takes from the call's own. */
export function splitWorkOptions(options: WorkOptions): { work: WorkOptions; own: object } {
  requireObject('option', options);
  const { signal, onProgress, ...own } = options;
  if (signal && typeof signal.addEventListener !== 'function')
    throw new InputError('`signal` must be an AbortSignal.');
  if (onProgress && typeof onProgress !== 'function')
    throw new InputError('`onProgress` must be a function.');
  return { work: { signal, onProgress }, own };
}

/** The call's own. */
export function optionsOf<Schema extends z.ZodObject>(schema: Schema, given: WorkOptions): z.output<Schema> {
  return parseOptions(schema, splitWorkOptions(given).own);
}

export function requireText(name: string, value: unknown): string {
  if (typeof value !== 'string' || value === '') throw new InputError(`\`${name}\` must be text.`);
  return value;
}

/** The addon's errors are plain ones with a code, and JavaScript's own complaints are about the arguments. */
export function asWeftError(operation: string, error: unknown): WeftError {
  if (error instanceof WeftError) return error;
  const { code, message } = toFailure(error);
  if (error instanceof TypeError || error instanceof RangeError)
    return new InputError(`The arguments of \`${operation}\` have the wrong form: ${message}`);
  return new WeftError(code, message);
}
