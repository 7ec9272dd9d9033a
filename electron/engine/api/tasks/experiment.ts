import { feedbackOf } from '../../datasets/feedback.ts';
import { withDataset, type DatasetRequest } from '../../datasets/with-dataset.ts';
import type { Tasks } from './task.ts';

export const experimentTasks = {
  advice: (request: DatasetRequest) => withDataset(request, feedbackOf),
} satisfies Tasks;
