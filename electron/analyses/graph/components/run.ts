import { measureEach } from '../measures/on-card.ts';
import { countFromOne } from '../vertices/tally.ts';
import type { Run } from './spec.ts';

/** Numbers the components from 1, the largest first. */
export const run: Run = async (context, { strong }) => {
  const { dataset, views, arrays } = context;
  context.report({ stage: 'Finding components' });
  const onHost = (): Int32Array =>
    views.components(
      views.incomingArcs(dataset, { directed: strong, weighted: false }),
      strong ? 'strong' : 'weak',
    );
  const lowest = strong ? onHost() : await measureEach(context, 'component', onHost);
  const { groups, sizes } = views.numberGroups(lowest);
  arrays.create('component', 'int32', [groups.length]).write(0, countFromOne(groups));
  for (let vertex = 0; vertex < groups.length; vertex++) groups[vertex] = sizes[groups[vertex]! - 1]!;
  arrays.create('component-size', 'int32', [groups.length]).write(0, groups);
  const componentSizes: { size: number; components: number }[] = [];
  for (let first = 0, end = 0; first < sizes.length; first = end) {
    while (end < sizes.length && sizes[end] === sizes[first]) end++;
    componentSizes.push({ size: sizes[first]!, components: end - first });
  }
  return { components: sizes.length, largestComponent: sizes[0] ?? 0, componentSizes };
};
