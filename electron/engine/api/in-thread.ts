// What the library does in its caller's own thread. It deals in handles, so unlike a call it needs the engine at hand.
import type { Backend } from '../../common/backend/backend.ts';
import type { BackendChoice } from '../../common/backend/device.ts';
import type { DeviceCsr } from '../../common/backend/handles.ts';
import { withScope } from '../../common/backend/scope.ts';
import { openBackend } from '../devices/backends.ts';
import { nativeReleaser } from '../devices/native/addon.ts';
import { withHost } from '../devices/native/host.ts';
import { groupRows, pairsOf, simpleGraph } from '../devices/native/pair-list.ts';
import type { Api } from './api.ts';

export { listBackends } from '../devices/backends.ts';

export async function openDevice(choice: BackendChoice): Promise<Backend> {
  return (await openBackend(choice)).backend;
}

/** Ratings keep the last of each pair, and a graph becomes simple and undirected. */
export function uploadMatrix(
  api: Api,
  datasetId: string,
  backend: Pick<Backend, 'uploadCsr'>,
): Promise<DeviceCsr> {
  return withScope(nativeReleaser, (scope) => {
    const matrix = api.withDataset(datasetId, (dataset) =>
      withHost(undefined, (host) =>
        dataset.record.kind === 'graph'
          ? simpleGraph(host, pairsOf(dataset)).adjacency
          : groupRows(host, pairsOf(dataset), 'last'),
      ),
    );
    return backend.uploadCsr(scope.own(matrix));
  });
}
