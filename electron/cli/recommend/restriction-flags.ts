import { Option } from 'commander';
import { InputError } from '../../common/errors.ts';
import { describeRestriction, listRequestOf } from '../../analyses/recommenders/questions/list-request.ts';
import type {
  AttributeRule,
  ListRequest,
  Restriction,
} from '../../analyses/recommenders/questions/answers.ts';
import type { ModelRequest } from '../../engine/runs/model/with-model.ts';
import { datasetIn, runIn } from '../../engine/project/contents.ts';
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

type Restricted = Pick<ListRequest, 'restriction' | 'includeSeen'>;

/** The one that was set in the window, which the project keeps. */
function savedRestriction(session: CliSession, { project, runId }: ModelRequest): Restricted {
  const saved = listRequestOf(datasetIn(project, runIn(project, runId).datasetId).lists);
  const words = describeRestriction(saved);
  if (words) session.notice(`The project restricts its lists (${words}). --min-ratings 0 lists every item.`);
  return { restriction: saved.restriction, includeSeen: saved.includeSeen };
}

/** Any flag replaces the whole of the project's own restriction. */
export async function restrictionOf(session: CliSession, request: ModelRequest): Promise<Restricted> {
  const { flags, engine, monitor } = session;
  async function listOf(name: 'allow' | 'deny'): Promise<string[] | undefined> {
    const [file, picked] = [flags[name], flags[`${name}Item`] as string[] | undefined];
    if (typeof file !== 'string') return picked;
    const { ids, notices } = await engine.perform(
      'queries',
      'model.readItemList',
      { ...request, file },
      monitor,
    );
    for (const notice of notices) session.notice(notice);
    return [...ids, ...(picked ?? [])];
  }
  const { where, minRatings } = flags as Restriction;
  const given = { where, minRatings, allow: await listOf('allow'), deny: await listOf('deny') };
  return Object.values(given).some((part) => part !== undefined)
    ? { restriction: given }
    : savedRestriction(session, request);
}
