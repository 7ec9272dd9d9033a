// zod words its complaints for programmers. These finish a sentence that begins with the value's name.
import type { z } from 'zod';
import { InputError } from './errors.ts';

const typeNames: Record<string, string> = {
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};
const units: Record<string, string> = { string: 'characters', array: 'values' };

export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'too_small': {
      const unit = units[issue.origin];
      if (unit) return issue.minimum === 1 ? 'cannot be empty' : `needs at least ${issue.minimum} ${unit}`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    }
    case 'too_big': {
      const unit = units[issue.origin];
      if (unit) return `has too many ${unit}: the most is ${issue.maximum}`;
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_type': {
      if (issue.input === undefined) return 'is needed';
      const wanted = typeNames[issue.expected] ?? `a ${issue.expected}`;
      return typeof issue.path?.at(-1) === 'number'
        ? `has a value that is not ${wanted}`
        : `must be ${wanted}`;
    }
    default:
      return undefined;
  }
}

/** Parses options, or throws an error that names each one at fault. */
export function parseNamed<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  nameOf: (path: PropertyKey[]) => string,
): z.output<Schema> {
  const parsed = schema.safeParse(given, { error: explainIssue });
  if (parsed.success) return parsed.data;
  // A message with a capital is a sentence of its own.
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${nameOf(path)}${/^[A-Z]/.test(message) ? ':' : ''} ${message}.`,
  );
  throw new InputError(problems.join(' '));
}
