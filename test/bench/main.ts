// npm run bench -- [SUITE] [options]. docs/reference/benchmarks.md gives each suite's method.
import { benchAls } from './als.ts';
import { benchBayesian } from './bayesian.ts';
import { benchCentrality } from './centrality.ts';
import { benchCounting } from './counting.ts';
import { benchFrequent } from './frequent.ts';
import { benchGnn } from './gnn.ts';
import { benchGraph } from './graph.ts';
import { benchImport } from './import.ts';
import { benchLists } from './lists.ts';
import { benchLayout } from './layout.ts';
import { benchPatterns } from './patterns.ts';
import { benchProject } from './project.ts';
import { benchSampling } from './sampling.ts';
import { benchScale } from './scale.ts';
import { benchSixVertices } from './six-vertices.ts';
import { benchSparse } from './sparse.ts';
import { benchStructure } from './structure.ts';
import { benchTemporal } from './temporal.ts';
import { benchWaits } from './waits.ts';

const suites = {
  waits: benchWaits,
  als: benchAls,
  bayesian: benchBayesian,
  gnn: benchGnn,
  lists: benchLists,
  counting: benchCounting,
  patterns: benchPatterns,
  'six-vertices': benchSixVertices,
  frequent: benchFrequent,
  temporal: benchTemporal,
  graph: benchGraph,
  centrality: benchCentrality,
  layout: benchLayout,
  import: benchImport,
  project: benchProject,
  sampling: benchSampling,
  sparse: benchSparse,
  scale: benchScale,
  structure: benchStructure,
};
const [first, ...rest] = process.argv.slice(2);

if (first in suites) {
  await suites[first](rest);
} else if (first === undefined) {
  for (const suite of Object.values(suites)) await suite([]);
} else {
  console.error(`There is no suite "${first}". There are: ${Object.keys(suites).join(', ')}.`);
  process.exitCode = 2;
}
