import { communities } from '../../analyses/graph/communities/spec.ts';
import { InputError } from '../../common/errors.ts';
import { formatQuantity } from '../../common/format.ts';
import { countOption } from '../flag-values.ts';
import { printable } from '../terminal.ts';
import type { AnalysisExtras } from './analysis-extras.ts';

export const communitiesExtras: AnalysisExtras = {
  analysis: communities.name,
  options: [countOption('--keep <community>', 'Also keep this community as a dataset of the project', 1)],
  before(parameters, { flags }) {
    if (flags.keep !== undefined && flags.project === undefined)
      throw new InputError('--keep makes a dataset, so it needs --project.');
    return parameters;
  },
  async after({ id: runId, datasetId }, { api, flags }) {
    if (flags.keep === undefined) return [];
    const { name, rows } = await api.structure.saveCommunity({
      datasetId,
      runId,
      community: Number(flags.keep),
      reuse: true,
    });
    return [
      {
        result: { dataset: name },
        text: printable(`Kept ${formatQuantity(rows, 'row')} as the dataset "${name}".`),
      },
    ];
  },
};
