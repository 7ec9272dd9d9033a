import { z } from 'zod';
import {
  evidenceOf,
  evidenceSubjectSchema,
  evidenceTable,
} from '../../../analyses/mining/evidence/evidence.ts';
import { matchQuerySchema } from '../../../analyses/mining/match/spec.ts';
import { matchJob } from '../../../analyses/mining/matching/job.ts';
import { countLabels, labelQuerySchema } from '../../../analyses/mining/matching/labels.ts';
import { pageOfMatches } from '../../../analyses/mining/matching/list.ts';
import {
  neighbourhoodOf,
  neighbourhoodQuerySchema,
} from '../../../analyses/mining/matching/neighbourhood.ts';
import { topParticipants } from '../../../analyses/mining/matching/participation.ts';
import { findVertices } from '../../../analyses/mining/matching/vertices.ts';
import { MAX_LABELLED_VERTICES } from '../../../analyses/mining/pattern/pattern.ts';
import { silentMonitor } from '../../../common/progress.ts';
import { matchesTable } from '../../../analyses/mining/match/tables.ts';
import { writeTable } from '../../export/write-table.ts';
import { runIn } from '../../project/contents.ts';
import { call, chosenPath, job, ofDataset, ofRun, writtenPath } from '../call.ts';
import { inSession, quickChoice } from '../in-session.ts';

const code = z.int().min(0).max(0x7fffffff);
const limit = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(100_000).default(usual);

/** A `match` run's parameters will do for the query. */
const listing = ofDataset.extend({ query: matchQuerySchema, choice: quickChoice });

export const miningCalls = {
  /** Stops as soon as the page is known. It is a job because rare matches can take long to find. */
  matches: job(
    'Finding matches',
    listing.extend({
      limit: limit(50),
      after: z
        .array(code)
        .max(MAX_LABELLED_VERTICES + 1)
        .optional(),
    }),
  ).work(
    'queries',
    inSession((session, { query, limit, after }) => pageOfMatches(matchJob(session, query), limit, after)),
  ),

  /** Streams all the matches, or `limit` of them. */
  exportMatches: call(
    listing.extend({
      limit: z.int().min(1).optional(),
      file: writtenPath,
      withNames: z.boolean().optional(),
    }),
  ).work(
    'files',
    inSession(async (session, { query, limit, file, withNames }) => {
      const job = matchJob(session, query);
      // The search reports the progress, since only it can tell how much is left.
      const written = await writeTable(
        file,
        matchesTable(job, limit, withNames),
        silentMonitor(session.cancel),
      );
      return { ...written, notices: [...job.notices, ...written.notices] };
    }),
  ),

  /** The rows behind a match, or behind a group of a `flows` run. */
  evidence: call(ofDataset.extend({ subject: evidenceSubjectSchema })).work(
    'queries',
    inSession((session, { subject }) => evidenceOf(session, subject)),
  ),

  exportEvidence: call(ofDataset.extend({ subject: evidenceSubjectSchema, file: writtenPath })).work(
    'files',
    inSession((session, { subject, file }) => writeTable(file, evidenceTable(session, subject), session)),
  ),

  /** For a `match` run with `participation`. `vertices` is how many are in any subgraph. */
  participation: call(ofRun.extend({ limit: limit(50) })).work(
    'queries',
    ({ project, runId, limit }, context) => {
      const { datasetId } = runIn(project, runId);
      return inSession((session) => topParticipants(session, runId, limit))({ project, datasetId }, context);
    },
  ),

  neighbourhood: call(ofDataset.extend(neighbourhoodQuerySchema.shape)).work(
    'queries',
    inSession(neighbourhoodOf),
  ),

  labels: call(ofDataset.extend(labelQuerySchema.shape)).work('queries', inSession(countLabels)),

  /** By id or display name, the closest first. */
  findVertices: call(ofDataset.extend({ text: z.string(), limit: limit(20) })).work(
    'queries',
    inSession((session, { text, limit }) => findVertices(session, text, limit)),
  ),

  /** The text form of the pattern that a graph file holds. */
  patternOfFile: call(
    z.object({ file: chosenPath, label: z.string().optional(), edgeLabel: z.string().optional() }),
  ).work('files', async ({ project, ...request }, { monitor }) => {
    const { patternOfFile } = await import('../../datasets/graphs/pattern-file.ts');
    return patternOfFile({ ...request, workingFolder: project.folder }, monitor);
  }),
};
