import type { Session } from '../../../analyses/analysis.ts';
import { groupScene } from '../../../analyses/graph/pictures/group-scene.ts';
import { sampleShape, vertexShape } from '../../../analyses/graph/pictures/shape.ts';
import { vertexScene } from '../../../analyses/graph/pictures/vertex-scene.ts';
import { InputError } from '../../../common/errors.ts';
import { MOST_DRAWN_EDGES, type Picture } from '../../../common/pictures/picture.ts';
import type { Scene } from '../../../common/pictures/scene.ts';
import type { RunRecord } from '../../../common/run.ts';
import { selectLines } from '../table.ts';

export interface SceneRequest {
  project: { runs: readonly RunRecord[] };
  picture: Picture;
  mostEdges?: number;
}

export async function sceneOf(
  session: Session,
  { project, picture, mostEdges = MOST_DRAWN_EDGES }: SceneRequest,
): Promise<Scene> {
  const { kind, name } = session.dataset.record;
  if (kind !== 'graph') throw new InputError(`${name} holds ratings. Make its user-item graph first.`);
  const { shows, where } = picture;
  if (shows.kind === 'sample')
    return vertexScene(session, await sampleShape(session, shows.exploration, shows.positions), picture);
  const { length, lines } = await selectLines(session, { project, query: { columns: [], where } });
  const passing = lines ?? new Int32Array(length).map((_, at) => at);
  if (shows.kind === 'groups') return groupScene(session, passing, picture);
  return vertexScene(
    session,
    await vertexShape(session, passing, { layoutId: shows.layoutId, mostEdges }),
    picture,
  );
}
