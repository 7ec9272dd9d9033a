import { Option } from 'commander';
import type { Restriction } from '../../analyses/recommenders/questions/answers.ts';
import { repeatedOption, countOption } from '../flag-values.ts';
import type { CliSession } from '../session.ts';

export function restrictionOptions(): Option[] {
  return [
    repeatedOption(
      '--where <condition>',
      'Only items that pass it: "genre=Drama|Crime", "genre!=Horror", "year>1990". May be repeated',
    ),
    new Option('--allow <file>', 'Only the items whose ids or names are in this file'),
    new Option('--deny <file>', 'None of the items in this file'),
    repeatedOption('--allow-item <item>', 'Adds one item to the allow list. May be repeated'),
    repeatedOption('--deny-item <item>', 'Adds one item to the deny list. May be repeated'),
    countOption('--min-ratings <n>', 'Only items with at least this many training ratings'),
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
