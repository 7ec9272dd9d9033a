import { z } from 'zod';
import { MOST_DRAWN_EDGES, pictureSchema } from '../../../common/pictures/picture.ts';
import { sceneOf } from '../../datasets/graphs/scene.ts';
import { datasetIn } from '../../project/contents.ts';
import { call, job, ofDataset, writtenPath } from '../call.ts';
import { inSession } from '../in-session.ts';

const pictured = ofDataset.extend({ picture: pictureSchema });

export const pictureCalls = {
  /** What the window draws. */
  scene: job(
    'Preparing the picture',
    pictured.extend({ mostEdges: z.int().min(0).max(MOST_DRAWN_EDGES).optional() }),
  ).work('queries', inSession(sceneOf)),

  /** As PNG or SVG, by the file's ending. */
  write: call(pictured.extend({ file: writtenPath, title: z.string().optional() })).work(
    'files',
    inSession(async (session, request) =>
      (await import('../../export/graphs/write-picture.ts')).writePicture(session, request),
    ),
  ),

  /** Sets the pictures of this graph that the report shows. */
  setReported: call(ofDataset.extend({ pictures: z.array(pictureSchema) })).answer(
    ({ datasetId, pictures }, { engine: { project } }) => {
      const isAdding = pictures.length > (datasetIn(project.contents, datasetId).pictures?.length ?? 0);
      project.editDataset(
        datasetId,
        { pictures },
        { label: isAdding ? 'Add a picture to the report' : 'Take pictures out of the report' },
      );
    },
  ),
};
