import type { Session } from '../../../analyses/analysis.ts';
import { membersOfCommunity, type CommunityQuery } from '../../../analyses/graph/communities/members.ts';
import { chunksOf } from '../../../common/arrays.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { withHostScope } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import { copySubset, describeSubset } from '../copy-subset.ts';

/** Writes every row between a community's members as a dataset, with the attributes, for the caller to add to the project. */
export function saveCommunity(
  session: Session,
  request: CommunityQuery & { project: ProjectSnapshot; name?: string },
): Promise<DatasetRecord> {
  const { dataset, cancel } = session;
  const { name: parentName, rows } = dataset.record;
  const members = membersOfCommunity(session, request);
  if (members.length < 2)
    throw new InputError(`Community ${request.community} is a single vertex, and has no edges to save.`);
  const isMember = new Uint8Array(dataset.ids('vertices').length);
  for (const member of members) isMember[member] = 1;
  return writeNewDataset(request.project.folder, (folder, id) =>
    withHostScope((scope) => {
      const marks = scope.own(MappedArray.allocate('uint8', rows));
      for (const [from, start] of chunksOf(dataset.from, cancel)) {
        const to = dataset.to.read(start, from.length);
        marks.write(
          start,
          new Uint8Array(from.length).map((_, at) => isMember[from[at]!]! & isMember[to[at]!]!),
        );
      }
      copySubset(dataset, marks, folder, cancel);
      const own = { id, name: request.name ?? `${parentName}, community ${request.community}` };
      const how = `Community ${request.community} of ${session.openRun(request.runId).record.name}`;
      return {
        ...describeSubset(dataset, folder, own, cancel),
        origin: { type: 'derived', parentName, how },
      };
    }),
  );
}
