import { matchJob } from '../../../analyses/mining/matching/job.ts';
import { countLabels } from '../../../analyses/mining/matching/labels.ts';
import { pageOfMatches } from '../../../analyses/mining/matching/list.ts';
import { neighbourhoodOf } from '../../../analyses/mining/matching/neighbourhood.ts';
import { topParticipants } from '../../../analyses/mining/matching/participation.ts';
import { findVertices } from '../../../analyses/mining/matching/vertices.ts';
import type { MatchQuery } from '../../../analyses/mining/match/spec.ts';
import { silentMonitor } from '../../../common/progress.ts';
import { matchesTable } from '../../../analyses/mining/match/tables.ts';
import { writeTable } from '../../export/write-table.ts';
import { patternOfFile, type PatternFile } from '../../datasets/graphs/pattern-file.ts';
import { inSession } from './in-session.ts';
import type { Tasks } from './task.ts';

export const miningTasks = {
  matches: inSession(
    (session, { query, limit, after }: { query: MatchQuery; limit: number; after?: number[] }) =>
      pageOfMatches(matchJob(session, query), limit, after),
  ),
  exportMatches: inSession(
    async (
      session,
      {
        query,
        limit,
        file,
        withNames,
      }: { query: MatchQuery; limit?: number; file: string; withNames?: boolean },
    ) => {
      const job = matchJob(session, query);
      // The search reports the progress, since only it can tell how much is left.
      const written = await writeTable(
        file,
        matchesTable(job, limit, withNames),
        silentMonitor(session.cancel),
      );
      return { ...written, notices: [...job.notices, ...written.notices] };
    },
  ),
  participation: inSession((session, { runId, limit }: { runId: string; limit: number }) =>
    topParticipants(session, runId, limit),
  ),
  neighbourhood: inSession(neighbourhoodOf),
  labels: inSession(countLabels),
  findVertices: inSession((session, { text, limit }: { text: string; limit: number }) =>
    findVertices(session, text, limit),
  ),
  patternOfFile: (request: PatternFile, { monitor }) => patternOfFile(request, monitor),
} satisfies Tasks;
