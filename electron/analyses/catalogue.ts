// Every analysis, one a line. specs.ts looks them up.
export { als } from './recommenders/models/als/spec.ts';
export { implicitAls } from './recommenders/models/implicit-als/spec.ts';
export { starGcn } from './recommenders/models/star-gcn/spec.ts';
export { lightGcn } from './recommenders/models/lightgcn/spec.ts';
export { itemNeighbours } from './recommenders/models/item-neighbours/spec.ts';
export { popular } from './recommenders/models/popular/spec.ts';
export { cliques } from './mining/cliques/spec.ts';
export { motifs } from './mining/motifs/spec.ts';
export { match } from './mining/match/spec.ts';
export { frequent } from './mining/frequent/spec.ts';
export { pagerank } from './graph/pagerank/spec.ts';
export { labelPropagation } from './graph/propagate/spec.ts';
export { components } from './graph/components/spec.ts';
export { cores } from './graph/cores/spec.ts';
export { communities } from './graph/communities/spec.ts';
export { vertexMeasures } from './graph/measures/spec.ts';
