import type { z } from 'zod';
import { InputError, toFailure, WeftError } from '../common/errors.ts';
import { parseNamed } from '../common/plain-issues.ts';

/** A schema would drop a misspelt name without a word. */
export function refuseUnknown(what: string, given: unknown, known: string[]): void {
  if (typeof given !== 'object' || given === null) throw new InputError(`The ${what}s must be an object.`);
  const stranger = Object.keys(given).find((key) => !known.includes(key));
  if (stranger !== undefined)
    throw new InputError(`There is no ${what} "${stranger}". There are: ${known.join(', ')}.`);
}

export function parseOptions<Schema extends z.ZodObject>(schema: Schema, given: unknown): z.output<Schema> {
  refuseUnknown('option', given, Object.keys(schema.shape));
  return parseNamed(schema, given, (path) => path.join('.'));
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
