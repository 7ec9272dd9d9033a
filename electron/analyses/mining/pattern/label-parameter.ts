import { z } from 'zod';
import { parameter } from '../../../common/parameters/descriptor.ts';

export const labelParameter = parameter(z.string().optional(), {
  title: 'Vertex label',
  help: 'The vertex attribute that labels are read from. By default, the one that the graph was imported with.',
  refersTo: 'vertex-attribute',
});
