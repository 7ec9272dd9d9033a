import { shortestPaths } from '../../../electron/analyses/graph/path/spec.ts';
import { defineFeature } from '../../feature.ts';
import PathEnd from './PathEnd.vue';
import PathResult from './PathResult.vue';
import { h, type Component } from 'vue';

const endNamed =
  (label: string): Component =>
  (props: InstanceType<typeof PathEnd>['$props']) =>
    h(PathEnd, { ...props, label });

export default defineFeature({
  analyses: {
    [shortestPaths.name]: { result: PathResult, fields: { from: endNamed('From'), to: endNamed('To') } },
  },
});
