// Parses JSON, and makes the cells of a record.
import { InputError } from '../../../../common/errors.ts';
import { wholeText, type Source } from '../../source/source.ts';

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

// Spelled out, the digits are searched for several times as fast as \d{16}.
const FRAGILE = new RegExp(`${'\\d'.repeat(16)}|NaN|Infinity`);
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:\d[\d.eE+-]*|Infinity)|NaN/g;

/** Keeps the digits of long ids, which a double would round, and takes the NaN that Python writes. */
export function parseJson(text: string): unknown {
  if (!FRAGILE.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(TOKEN, (token) => (token[0] !== '"' && FRAGILE.test(token) ? `"${token}"` : token)),
  );
}

/** Nested objects become columns such as `user.id`. */
export function flatten(
  record: Fields,
  prefix = '',
  depth = 0,
  into = new Map<string, string>(),
): Map<string, string> {
  for (const key in record) {
    const value = record[key];
    if (!isRecord(value)) into.set(prefix + key, String(value ?? '').trim());
    else if (Array.isArray(value)) into.set(prefix + key, value.filter((part) => !isRecord(part)).join('|'));
    else if (depth < 3) flatten(value, `${prefix}${key}.`, depth + 1, into);
  }
  return into;
}

/** Each bracket outside a string, with its place and its effect on the depth. */
export function* brackets(text: string): Generator<[at: number, step: 1 | -1]> {
  for (const { 0: token, index } of text.matchAll(/"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|[{}[\]]/g)) {
    if (token[0] !== '"') yield [index, token === '{' || token === '[' ? 1 : -1];
  }
}

/** JSON has no comments, but people put them above it. */
export function withoutPreamble(text: string): string {
  return text.replace(/^\s*((#|\/\/|```).*\s*|\/\*[^]*?\*\/\s*){0,100}/, '');
}

/** Whether the first object or array is the only one, as far as the start of the text shows. */
export function isOneValue(text: string): boolean {
  const start = withoutPreamble(text);
  if (!/^(\{\s*"|\[\s*(\{\s*["}]|\[\s*[^'\s]|\]))/.test(start)) return false;
  // The first of many lines may be a broken record.
  if (/^\{.*[^\s,[{:][ \t]*[\r\n]+\{/.test(start)) return false;
  let depth = 0;
  for (const [at, step] of brackets(start)) {
    if ((depth += step) === 0) return /^\s*(```\s*)?$/.test(start.slice(at + 1));
  }
  return true;
}

/** It is parsed to tell a graph from a table, and is kept for whichever reads it. */
const documents = new WeakMap<Source, unknown>();

export async function readDocument(source: Source): Promise<unknown> {
  if (documents.has(source)) return documents.get(source);
  const text = await wholeText(source, 'one JSON value', 'JSON Lines');
  try {
    documents.set(source, parseJson(withoutPreamble(text).replace(/[\r\n]```\s*$/, '')));
  } catch (error) {
    throw new InputError(`${source.name} is not valid JSON: ${(error as Error).message}.`);
  }
  return documents.get(source);
}
