import { shortestPaths } from '../../../electron/analyses/graph/path/spec.ts';
import { vertexField } from '../../components/vertex-field.ts';
import { defineFeature } from '../../feature.ts';
import PathResult from './PathResult.vue';

export default defineFeature({
  analyses: {
    [shortestPaths.name]: {
      result: PathResult,
      fields: { from: vertexField('From'), to: vertexField('To') },
    },
  },
});
