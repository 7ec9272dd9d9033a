import { Option } from 'commander';
import { InputError } from '../../common/errors.ts';
import type { AttributeRule, Restriction } from '../../analyses/recommenders/questions/answers.ts';
import { repeatable, wholeNumber } from '../flag-values.ts';
import type { CliSession } from '../session.ts';

/** NaN unless the whole text is a finite number. */
export function numberOf(text: string): number {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : NaN;
}

function readRule(text: string): AttributeRule {
  const [, attribute, operator, operand = ''] = /^([^]+?)\s*(!=|>=|<=|=)\s*([^]+)$/.exec(text) ?? [];
  if (attribute !== undefined) {
    if (operator === '=' || operator === '!=')
      return {
        attribute,
        values: operand.split('|').map((value) => value.trim()),
        exclude: operator === '!=',
      };
    const bound = numberOf(operand);
    if (!Number.isNaN(bound)) return { attribute, [operator === '>=' ? 'least' : 'most']: bound };
  }
  throw new InputError(
    `--where needs a rule such as "genre=Drama|Crime", "genre!=Horror" or "year>=1990", and was given "${text}".`,
  );
}

export function restrictionOptions(): Option[] {
  return [
    new Option(
      '--where <rule>',
      'Only items that pass it: "genre=Drama|Crime", "genre!=Horror", "year>=1990". May be repeated',
    ).argParser(repeatable(readRule)),
    new Option('--allow <file>', 'Only the items whose ids or names are in this file'),
    new Option('--deny <file>', 'None of the items in this file'),
    new Option('--allow-item <item>', 'Adds one item to the allow list. May be repeated').argParser(
      repeatable(String),
    ),
    new Option('--deny-item <item>', 'Adds one item to the deny list. May be repeated').argParser(
      repeatable(String),
    ),
    new Option('--min-ratings <n>', 'Only items with at least this many training ratings').argParser(
      wholeNumber('--min-ratings'),
    ),
  ];
}

/** Any flag replaces the whole of the project's own restriction. */
export async function restrictionOf(session: CliSession, runId: string): Promise<Restriction | undefined> {
  const { flags, api } = session;
  async function listOf(name: 'allow' | 'deny'): Promise<string[] | undefined> {
    const [file, picked] = [flags[name], flags[`${name}Item`] as string[] | undefined];
    if (typeof file !== 'string') return picked;
    const { ids, notices } = await api.model.readItemList({ runId, file });
    for (const notice of notices) session.notice(notice);
    return [...ids, ...(picked ?? [])];
  }
  const { where, minRatings } = flags as Restriction;
  const given = { where, minRatings, allow: await listOf('allow'), deny: await listOf('deny') };
  return Object.values(given).some((part) => part !== undefined) ? given : undefined;
}
