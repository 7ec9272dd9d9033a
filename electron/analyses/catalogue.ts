import { InputError } from '../common/errors.ts';
import { als, implicitAls } from './recommenders/models/als/spec.ts';
import { countingDescriptors } from './mining/cliques/spec.ts';
import type { Descriptor } from '../common/parameters/descriptor.ts';
import { lightGcn, starGcn } from './recommenders/models/star-gcn/spec.ts';
import { graphDescriptors } from './graph/pagerank/spec.ts';
import { matchingDescriptors } from './mining/match/spec.ts';

export const descriptors: readonly Descriptor[] = [
  als,
  implicitAls,
  starGcn,
  lightGcn,
  ...countingDescriptors,
  ...matchingDescriptors,
  ...graphDescriptors,
];

export function descriptorNamed(name: string): Descriptor {
  const found = descriptors.find((descriptor) => descriptor.name === name);
  if (!found) throw new InputError(`There is no analysis called "${name}".`);
  return found;
}
