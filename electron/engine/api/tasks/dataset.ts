import type { AttributeRecord } from '../../../common/dataset.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { filterDataset, type FilterRequest } from '../../datasets/filter-dataset.ts';
import { datasetPage } from '../../datasets/page.ts';
import { profileDataset } from '../../datasets/profile.ts';
import { withDataset, type DatasetRequest } from '../../datasets/with-dataset.ts';
import { withDirection } from '../../datasets/with-direction.ts';
import type { Tasks } from './task.ts';

export const datasetTasks = {
  profile: (request: DatasetRequest, { monitor }) =>
    withDataset(request, (dataset) => profileDataset(dataset, monitor.cancel)),
  page: (request: DatasetRequest & { of: AttributeRecord['owner']; start: number; count: number }) =>
    withDataset(request, (dataset) => datasetPage(dataset, request.of, request.start, request.count)),
  categories: (request: DatasetRequest & Pick<AttributeRecord, 'owner'>) =>
    withDataset(request, (dataset) =>
      dataset.record.attributes
        .filter((attribute) => attribute.owner === request.owner && isCategory(dataset, attribute))
        .map(({ name }) => name),
    ),
  filter: (request: FilterRequest, { monitor }) => filterDataset(request, monitor),
  withDirection: (request: Parameters<typeof withDirection>[0], { monitor }) =>
    withDirection(request, monitor),
} satisfies Tasks;
