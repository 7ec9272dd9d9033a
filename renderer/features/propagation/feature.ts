import { pagerank } from '../../../electron/analyses/graph/pagerank/spec.ts';
import { defineFeature } from '../../feature.ts';
import StartVertices from './StartVertices.vue';

export default defineFeature({ analyses: { [pagerank.name]: { fields: { from: StartVertices } } } });
