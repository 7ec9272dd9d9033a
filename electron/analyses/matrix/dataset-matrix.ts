import type { DeviceCsr } from '../../common/backend/handles.ts';
import { endpointDomains } from '../../common/dataset.ts';
import { displayNames } from '../../common/datasets/display-names.ts';
import type { Session } from '../analysis.ts';

/** Users by items after the default merge, or sources by targets with their self-loops. */
export function datasetMatrix(session: Session): Promise<DeviceCsr> {
  const { backend, dataset, views } = session;
  return session.resident('dataset matrix', dataset.record.id, async (scope) => {
    const host = dataset.record.kind === 'graph' ? views.givenArcs(dataset) : views.ratings(dataset, 'last');
    return scope.own(await backend.uploadCsr(host));
  });
}

export function lineNames({ dataset }: Session, side: 'rows' | 'columns'): (code: number) => string {
  return displayNames(dataset, endpointDomains(dataset.record.kind)[side === 'rows' ? 0 : 1]);
}
