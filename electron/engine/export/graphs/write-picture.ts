import type { Session } from '../../../analyses/analysis.ts';
import { layoutsOf, usualPicture } from '../../../analyses/graph/pictures/defaults.ts';
import type { GraphRecord } from '../../../common/dataset.ts';
import { InputError, toFailure } from '../../../common/errors.ts';
import { pictureFormatOf } from '../../../common/export.ts';
import { pictureSchema } from '../../../common/pictures/picture.ts';
import { describeScene, type Scene } from '../../../common/pictures/scene.ts';
import { replaceFile } from '../../../system/replace-file.ts';
import { writePieces } from '../../../system/write-pieces.ts';
import { sceneOf, type SceneRequest } from '../../datasets/graphs/scene.ts';
import { escapeMarkup } from '../markup.ts';
import { pngOf } from '../pictures.ts';
import { sceneSvg } from './svg.ts';

/** An SVG file may be edited and enlarged, so it keeps many more edges as lines. */
const mostLines = { svg: 200_000, png: 5000, report: 5000 };

export async function drawPicture(
  session: Session,
  request: SceneRequest & { title?: string },
  use: keyof typeof mostLines,
): Promise<{ scene: Scene; svg: string }> {
  const { picture, title = session.dataset.record.name } = request;
  const scene = await sceneOf(session, request);
  if (scene.codes.length === 0)
    throw new InputError('No vertex passes the conditions, so there is nothing to draw.');
  session.report({ stage: 'Drawing the picture' });
  return {
    scene,
    svg: sceneSvg(scene, { title, picture, mostLines: mostLines[use], cancel: session.cancel }),
  };
}

/** Returns what was drawn. */
export async function writePicture(
  session: Session,
  request: SceneRequest & { file: string; title?: string },
): Promise<{ file: string; vertices: number; edges: number; notice?: string }> {
  const { file } = request;
  const format = pictureFormatOf(file);
  const { scene, svg } = await drawPicture(session, request, format);
  await replaceFile(file, (partial) =>
    writePieces(partial, [format === 'png' ? pngOf(svg) : svg], session.cancel),
  );
  return { file, vertices: scene.codes.length, edges: scene.ends.length / 2, notice: scene.notice };
}

/** Those that the user added, or else the usual one if the graph has been laid out. Each is a piece of HTML. */
export async function reportedPictures(
  session: Session,
  project: SceneRequest['project'],
): Promise<string[]> {
  const dataset = session.dataset.record as GraphRecord;
  const usual = layoutsOf(dataset, project.runs).length > 0 ? [usualPicture(dataset, project.runs)] : [];
  const figures: string[] = [];
  for (const given of dataset.pictures?.length ? dataset.pictures : usual) {
    const picture = pictureSchema.parse({ ...given, theme: 'light' });
    figures.push(
      await drawPicture(session, { project, picture }, 'report').then(
        ({ scene, svg }) =>
          `<figure role="img" aria-label="${escapeMarkup(`${dataset.name}: ${describeScene(scene)}`)}">${svg}</figure>`,
        (error: unknown) => {
          if (toFailure(error).code !== 'input') throw error;
          return '<p class="muted">A picture is left out, since a run or a column that it shows is no longer in the project.</p>';
        },
      ),
    );
  }
  return figures;
}
