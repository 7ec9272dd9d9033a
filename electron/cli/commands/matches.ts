import type { Command } from 'commander';
import { match, matchQuerySchema } from '../../analyses/mining/match/spec.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions, countOption, outOption } from '../flag-values.ts';
import { checkLimit, listMatches, USUAL_ROWS, withPatternRead } from '../match-lists.ts';
import { addParameterOptions, checkParameters, givenParameters } from '../parameter-flags.ts';

export function addMatchesCommand(program: Command): void {
  const descriptor = { ...match, parameters: matchQuerySchema };
  const command = program
    .command('matches')
    .description('List the matches of a pattern, without counting them all');
  addParameterOptions(command, descriptor);
  addOptions(command, 'Output', [
    countOption('--limit <n>', `Stop at this many (default: ${USUAL_ROWS}, or all with --out)`, 1),
    outOption('the matches'),
  ]);
  const dataKeys = addDataOptions(command, 'graph');
  setAction(command, async (session, data) => {
    session.api.wakeDevice(session.choice);
    const { flags } = session;
    checkLimit('--limit', flags.limit, flags);
    const parameters = await withPatternRead(givenParameters(descriptor, flags), session);
    checkParameters(descriptor, parameters, flags);
    const { id: datasetId } = await loadData(session, data, dataKeys, 'graph');
    const { notices, ...output } = await listMatches(
      session,
      { datasetId, parameters },
      flags.limit as number | undefined,
    );
    for (const notice of notices) session.notice(notice);
    return { ...output, backend: session.quickChoice.backend };
  });
}
