import { flows } from '../../analyses/mining/flows/spec.ts';
import { outOption } from '../flag-values.ts';
import { printable } from '../terminal.ts';
import type { AnalysisExtras } from './analysis-extras.ts';

export const flowsExtras: AnalysisExtras = {
  analysis: flows.name,
  options: [outOption('every group, with its rows,')],
  async after({ id: subjectId }, { api, flags: { out: file } }) {
    if (typeof file !== 'string') return [];
    await api.export.write({ subjectId, name: 'group-rows', file });
    return [{ result: { file }, text: printable(`Wrote every group, with its rows, to ${file}.`) }];
  },
};
