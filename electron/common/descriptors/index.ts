import { InputError } from '../errors.ts';
import { als, implicitAls } from './als.ts';
import { countingDescriptors } from './counting.ts';
import type { Descriptor } from './descriptor.ts';
import { lightGcn, starGcn } from './gnn.ts';
import { graphDescriptors } from './graph.ts';
import { matchingDescriptors } from './matching.ts';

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
