// The residual of PageRank or label propagation. It is drawn while the run goes on.
import { isActive, type RunRecord } from '../../../common/run.ts';
import { curvePoints, iterationAxis, curve, curvesOption } from '../../../common/charts/curves.ts';
import { axisTitle, type ChartSpec } from '../../../common/charts/chart.ts';

/** An exact answer has a residual of 0, which a log scale cannot show. */
const FLOOR = 1e-16;

export function convergenceChart(run: RunRecord): ChartSpec {
  const { history } = run;
  const tolerance = Number(run.parameters.tolerance);
  const batches = [...new Set(history.map(({ batch }) => batch))];
  const last = Math.max(1, ...history.map(({ iteration }) => Number(iteration)));
  const end = isActive(run) ? 2 ** Math.ceil(Math.log2(Math.max(16, last + 1))) : last;
  const curves = batches.map((batch) => {
    const own = history.filter((point) => point.batch === batch);
    const points = curvePoints({ ...run, history: own }, 'residual').map(([at, residual]) => [
      at,
      Math.max(residual, FLOOR),
    ]);
    return curve(batch === undefined ? 'Residual' : `Batch ${batch}`, points);
  });
  return {
    title: 'Convergence',
    caption:
      batches.length > 1
        ? `The columns are solved in batches. This is the worst column of each of the first ${batches.length}.`
        : 'How much one more step would change the scores.',
    option: curvesOption({
      curves,
      reference: { name: 'Tolerance', data: [0, end].map((at) => [at, tolerance]), tooltip: { show: false } },
      step: 'Iteration',
      format: (value) => Number(value).toExponential(2),
      xAxis: iterationAxis(end),
      yAxis: {
        type: 'log',
        logBase: 100,
        ...axisTitle('Residual (log scale)'),
        axisLabel: {
          formatter: (value: number) =>
            value >= 1 && value < 1000 ? String(Math.round(value)) : value.toExponential(0),
        },
      },
    }),
  };
}
