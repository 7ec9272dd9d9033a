// One search from the first vertex, on the host: a GPU could not even be sent the graph in that time.
import { vertexNamed } from '../../../common/datasets/named-ids.ts';
import { describer } from '../pagerank/top-scores.ts';
import { firstRowWeighing } from '../solver/weights.ts';
import { arcsOf } from './arcs.ts';
import type { Run } from './spec.ts';

export const run: Run = async (context, parameters) => {
  const { dataset, views, arrays } = context;
  const [from, to] = [vertexNamed(dataset, parameters.from), vertexNamed(dataset, parameters.to)];
  const { rows, strengths, followsArcs } = arcsOf(context, parameters);
  const graph = rows('outgoing');
  const columns = { distances: new Float64Array(graph.rows), shares: new Float64Array(graph.rows) };
  context.report({ stage: 'Searching' });
  const { count, vertices } = views.routesBetween({
    graph,
    strengths,
    from,
    to,
    most: parameters.top,
    ...columns,
  });
  for (const [name, values] of Object.entries(columns))
    arrays.create(name, 'float64', [values.length]).write(0, values);

  const ids = dataset.ids('vertices');
  const paths: string[][] = [];
  for (const vertex of vertices) {
    if (vertex === from) paths.push([]);
    paths.at(-1)!.push(ids.get(vertex));
  }
  const describe = describer(dataset);
  const distanceOf = (vertex: number): number | null =>
    Number.isNaN(columns.distances[vertex]) ? null : Number(columns.distances[vertex]!.toPrecision(13));
  const notices: string[] = [];
  if (count === 0)
    notices.push(
      followsArcs
        ? `No path leads from "${parameters.from}" to "${parameters.to}" along the arcs. There may be one if direction is ignored.`
        : `"${parameters.from}" and "${parameters.to}" are in different components, so no path joins them.`,
    );
  else if (parameters.weighted && !strengths && firstRowWeighing(dataset, (weight) => weight === 0))
    notices.push(
      'Some edges have a length of 0. The length is exact, but paths that differ only by a detour over them may not all be counted.',
    );
  return {
    length: distanceOf(to),
    count: Number.isFinite(count) ? count : null,
    directed: followsArcs,
    paths,
    stops: Array.from(new Set([from, to, ...vertices]), (vertex) => ({
      ...describe(vertex),
      distance: distanceOf(vertex),
    })),
    notices,
  };
};
