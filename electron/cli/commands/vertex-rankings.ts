import { columnsOfRun } from '../../analyses/graph/vertices/columns.ts';
import { countOf } from '../../common/dataset.ts';
import { formatCount } from '../../common/format.ts';
import type { AnalysisExtras } from './analysis-extras.ts';

export const rankingExtras = ['pagerank', 'centrality'].map((analysis): AnalysisExtras => ({
  analysis,
  /** The run's record holds only so many scores, and `--top` may ask for more. */
  async after(run, session) {
    const { api, flags } = session;
    const count = Math.min(Number(run.parameters.top), countOf(session.datasetOf(run), 'vertices'));
    const { length } = run.result!.scores as unknown[];
    if (length >= count) return [];
    if (!flags.json) {
      session.notice(`Only the first ${formatCount(length)} are printed. --out FILE writes them all.`);
      return [];
    }
    const request = { datasetId: run.datasetId, column: columnsOfRun(run)[0]!.key, count };
    return [{ result: { scores: await api.table.topScores(request) } }];
  },
}));
