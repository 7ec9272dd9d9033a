import { similarPairs } from '../../../analyses/recommenders/questions/similar-pairs.ts';
import type { TrainedModel } from '../../../analyses/recommenders/questions/trained-model.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import type { SimilarityOptions } from '../../../analyses/recommenders/questions/similarity-graph.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import { keepMarked, pagesOf } from '../pieces.ts';
import { GraphBuilder } from './graph-builder.ts';

/** Writes a model's items as a graph weighted by cosine, for the caller to add to the project. */
export async function similarityGraph(
  model: TrainedModel,
  request: { project: ProjectSnapshot; options: SimilarityOptions; name?: string },
): Promise<DatasetRecord> {
  const { dataset, cancel } = model.session;
  const { record } = dataset;
  const { neighbours, minRatings, minSimilarity, mutual } = request.options;
  const { marks, from, to, cosines } = await similarPairs(model, request.options);
  if (from.length === 0) throw new InputError(`No two items have a similarity of ${minSimilarity} or more.`);
  const ratings = Float64Array.from(await model.counts('items')).filter((_, item) => marks[item]);

  return writeNewDataset(request.project.folder, (folder, id) => {
    const graph = new GraphBuilder(folder, cancel);
    graph.column('source', 'int32', [from]);
    graph.column('target', 'int32', [to]);
    graph.column('value', 'float32', [cosines]);
    graph.texts('vertices', pagesOf(dataset.ids('items'), marks));
    for (const attribute of record.attributes.filter(({ owner }) => owner === 'items'))
      graph.copyAttribute(dataset, attribute, attribute.name, (column) => keepMarked(column, marks));
    graph.numberAttribute('vertices', 'training ratings', [ratings]);

    const how = [
      `Items with ${minRatings} or more training ratings, each joined to its ${neighbours} most similar`,
      mutual ? ' where that is mutual' : '',
      `. The weight is the cosine of their ${model.traits.hasVectors ? 'factors' : 'users'}, from ${minSimilarity}`,
    ].join('');
    const names = record.nameAttributes?.items;
    return {
      ...graph.finish(id, request.name ?? `Similar items of ${model.run.name}`),
      ...(names !== undefined && { nameAttributes: { vertices: names } }),
      origin: { type: 'derived', parentName: `${model.run.name} on ${record.name}`, how },
    };
  });
}
