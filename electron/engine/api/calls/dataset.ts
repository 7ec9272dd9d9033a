import { z } from 'zod';
import { attributeSchema, type DatasetKind, type DatasetRecord } from '../../../common/dataset.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { datasetFilterSchema } from '../../../common/datasets/filter.ts';
import { EVENTS, nounsOf } from '../../../common/datasets/words.ts';
import { InputError } from '../../../common/errors.ts';
import { feedbackOf } from '../../../analyses/recommenders/feedback.ts';
import { filterDataset } from '../../datasets/filter-dataset.ts';
import { writeSample } from '../../datasets/generate/samples.ts';
import { profileDataset } from '../../datasets/profile.ts';
import { withDataset } from '../../datasets/with-dataset.ts';
import { withDirection } from '../../datasets/with-direction.ts';
import { datasetIn } from '../../project/contents.ts';
import { call, job, ofDataset, type InProject } from '../call.ts';
import { addMade, making, newDatasetShape } from '../new-datasets.ts';

const { owner } = attributeSchema.shape;

const samples: { kind: DatasetKind; name: string }[] = [
  { kind: 'ratings', name: 'Sample film ratings' },
  { kind: 'graph', name: 'Sample paper citations' },
];

const filtering = ofDataset.extend({
  ...newDatasetShape,
  filter: datasetFilterSchema.optional(),
  /** Corrects a graph's direction first. */
  directed: z.boolean().optional(),
});

export const datasetCalls = {
  profile: call(ofDataset).both(
    'queries',
    (request, { monitor }) => withDataset(request, (dataset) => profileDataset(dataset, monitor.cancel)),
    (input, { engine, work }) => {
      const { isLog } = nounsOf(datasetIn(engine.project.contents, input.datasetId));
      return engine.remember(`profile ${input.datasetId} ${isLog}`, () => work(input));
    },
  ),

  /** Whether a ratings table suits explicit or implicit ALS. */
  advice: call(ofDataset).work('queries', (request) => withDataset(request, feedbackOf)),

  /** Says what a row of a ratings table is, and so whether its values are ratings or counts. */
  nameRows: call(ofDataset.extend({ event: z.enum(EVENTS) })).answer(({ datasetId, event }, { engine }) => {
    const { name, words } = datasetIn(engine.project.contents, datasetId);
    engine.project.editDataset(
      datasetId,
      { words: { ...words, event } },
      { label: `Change what the rows of "${name}" are` },
    );
  }),

  /** The names of the attributes whose values name groups: by their marks, or else by their data. */
  categories: call(ofDataset.extend({ owner })).work('queries', (request) =>
    withDataset(request, (dataset) =>
      dataset.record.attributes
        .filter((attribute) => attribute.owner === request.owner && isCategory(dataset, attribute))
        .map(({ name }) => name),
    ),
  ),

  /** Says whether an attribute's numbers name groups. Without `category`, the data decides again. */
  markCategory: call(ofDataset.extend(attributeSchema.omit({ type: true }).shape)).answer(
    ({ datasetId, owner, name, category }, { engine }) => {
      const { attributes, name: datasetName } = datasetIn(engine.project.contents, datasetId);
      const at = attributes.findIndex((one) => one.owner === owner && one.name === name);
      if (attributes[at]?.type !== 'number')
        throw new InputError(`${datasetName} has no attribute of numbers called "${name}".`);
      engine.project.editDataset(
        datasetId,
        { attributes: attributes.with(at, { ...attributes[at], category }) },
        { label: `Change how "${name}" is read` },
      );
    },
  ),

  /** Adds the derived dataset to the project. */
  filter: job('Filtering', filtering).both(
    'files',
    making<z.infer<typeof filtering>>(async ({ project, filter, directed, ...request }, { monitor }) => {
      const read =
        directed === undefined
          ? datasetIn(project, request.datasetId)
          : await withDirection({ ...request, project, directed }, monitor);
      const parent = { project: { ...project, datasets: [read] }, datasetId: read.id };
      return filter ? filterDataset({ ...request, ...parent, filter }, monitor) : read;
    }),
    addMade,
  ),

  /** The corrected graph takes the old one's place, unless that has runs. */
  setDirection: job('Changing the direction', ofDataset.extend({ directed: z.boolean() })).both(
    'files',
    (request, { monitor }) => withDirection(request, monitor),
    async (input, { engine: { project }, work }) => {
      const { id, name } = datasetIn(project.contents, input.datasetId);
      const made = await work(input);
      if (project.contents.runs.some(({ datasetId }) => datasetId === id)) return project.addDataset(made);
      project.delete([id]);
      return project.addDataset({ ...made, name });
    },
  ),

  /** Adds the sample datasets that the project lacks, and returns the ids of them all. */
  addSamples: job('Making the samples', z.void()).both(
    'files',
    ({ project, kind, name }: InProject<(typeof samples)[number]>) => writeSample(project.folder, kind, name),
    async (_, { engine: { project }, work }) => {
      const found: DatasetRecord[] = [];
      for (const sample of samples) {
        const own = project.contents.datasets.find(
          ({ name, kind }) => name === sample.name && kind === sample.kind,
        );
        found.push(own ?? project.addDataset(await work(sample)));
      }
      return found.map(({ id }) => id);
    },
  ),
};
