import { TrainedModel, type SmallCsr } from '../../../analyses/recommenders/questions/trained-model.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { BackendChoice, BackendName } from '../../../common/backend/device.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { nativeReleaser } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { runIn } from '../../project/contents.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import type { TaskContext } from '../workspace.ts';

export interface ModelRequest {
  project: ProjectSnapshot;
  runId: string;
  /** The CPU by default: it answers one question sooner than a GPU starts, and leaves the card to the runs. */
  choice?: BackendChoice;
}

function uploadSmallCsr(
  backend: Backend,
  { columns, offsets, indices, values }: SmallCsr,
): Promise<DeviceCsr> {
  return withScope(nativeReleaser, (scope) =>
    backend.uploadCsr({
      rows: offsets.length - 1,
      columns,
      entries: indices.length,
      offsets: scope.own(MappedArray.from('int64', offsets)),
      indices: scope.own(MappedArray.from('int32', indices)),
      values: values && scope.own(MappedArray.from('float32', values)),
    }),
  );
}

export interface ModelContext extends Pick<TaskContext, 'workspace' | 'monitor'> {
  /** Told which backend the choice came to. */
  onBackend?(name: BackendName): void;
}

export async function withModel<T>(
  { project, runId, choice = { backend: 'cpu' } }: ModelRequest,
  { workspace, monitor, onBackend }: ModelContext,
  body: (model: TrainedModel) => Promise<T>,
): Promise<T> {
  const run = runIn(project, runId);
  return workspace.withSession({ project, datasetId: run.datasetId, runId, choice }, monitor, (session) => {
    onBackend?.(session.backend.name);
    const upload = (matrix: SmallCsr): Promise<DeviceCsr> => uploadSmallCsr(session.backend, matrix);
    return body(new TrainedModel({ ...session, uploadSmallCsr: upload }, runId));
  });
}
