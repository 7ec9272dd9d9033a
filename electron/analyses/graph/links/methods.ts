// Each method scores a pair by a sum over the neighbours that it shares, and they differ in what one is worth.
import { z } from 'zod';

export const methodSchema = z.enum(['resource-allocation', 'adamic-adar', 'common-neighbours']);
export type Method = z.infer<typeof methodSchema>;

export const methodTitles: Record<Method, string> = {
  'resource-allocation': 'Resource allocation',
  'adamic-adar': 'Adamic-Adar',
  'common-neighbours': 'Common neighbours',
};

/** By the shared neighbour's degree, which is 2 or more. */
const worths: Record<Method, (degree: number) => number> = {
  'resource-allocation': (degree) => 1 / degree,
  'adamic-adar': (degree) => 1 / Math.log(degree),
  'common-neighbours': () => 1,
};

export function worthOf(method: Method, degree: number): number {
  return degree < 2 ? 0 : worths[method](degree);
}
