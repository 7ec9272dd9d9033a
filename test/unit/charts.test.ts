import { init } from 'echarts';
import { describe, expect, it } from 'vitest';
import { chartTheme, pictureOption, windowOption } from '../../electron/common/charts/chart.ts';
import { runCharts } from '../../electron/analyses/results.ts';
import { heatMapChart } from '../../electron/analyses/matrix/charts.ts';
import { palettes } from '../../electron/common/charts/palette.ts';
import { formatCount, formatSeconds } from '../../electron/common/format.ts';
import { curveCharts } from '../../electron/analyses/recommenders/charts/curves.ts';
import { als } from '../../electron/analyses/recommenders/models/als/spec.ts';

function draw(spec, theme = 'light') {
  const chart = init(null, chartTheme(theme), { renderer: 'svg', ssr: true, width: 900, height: 500 });
  chart.setOption(pictureOption(spec));
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}

describe('charts', () => {
  it('leave out the test curve of a run that has no test', () => {
    const history = [1, 2].map((iteration) => ({ iteration, trainRmse: 1 / iteration, testRmse: null }));
    const svg = draw(curveCharts({ analysis: 'als', parameters: { iterations: 2 }, history }, als.model)[0]);
    for (const text of ['Error by iteration', 'Iteration', 'RMSE', 'Train'])
      expect(svg).toContain(`>${text}<`);
    expect(svg).not.toContain('>Test<');
  });

  it('show clique counts from 0 to past the largest double, and give them exactly in the tooltip', () => {
    const counts = { 3: '18446744073709551617', 4: `25${'0'.repeat(400)}`, 5: '1', 6: '0' };
    const [spec] = runCharts({ analysis: 'cliques', status: 'done', parameters: {}, result: { counts } });
    const [past64, huge, one, none] = spec.option.series.data;
    expect([past64 - one, huge - one]).toEqual([
      expect.closeTo(64 * Math.log10(2)),
      expect.closeTo(401.398, 2),
    ]);
    expect(one).toBeGreaterThan(none);
    expect(spec.option.tooltip.formatter([{ dataIndex: 0 }])).toContain('18,446,744,073,709,551,617');
    expect(draw(spec)).toContain('>2.5e+401<');
    expect(draw(spec)).not.toMatch(/NaN|Infinity/);
  });

  it.each(['light', 'dark'])('shade a heat map with the %s theme’s scale', (theme) => {
    const axis = { edges: [0, 1, 2], names: ['a', 'b'], length: 2 };
    const cells = [1, 100].map((count, at) => ({ row: at, column: at, count }));
    const map = { order: 'file', measure: 'count', rows: axis, columns: axis, cells };
    const svg = draw(heatMapChart({ kind: 'ratings', hasValue: true }, map), theme);
    const fills = [...svg.matchAll(/fill="rgb\((.*?)\)"[^>]*ecmeta_data_index/g)].map(
      ([, parts]) => `#${Buffer.from(parts.split(',').map(Number)).toString('hex')}`,
    );
    expect(fills).toEqual([palettes[theme].heat[0], palettes[theme].heat.at(-1)]);
  });

  it('keep the user’s text as text in tooltips', () => {
    const tooltip = { formatter: () => '<b>Tom & Jerry</b>\nsecond' };
    const option = windowOption({ title: '', option: { tooltip, series: { type: 'bar', tooltip } } });
    for (const owner of [option, option.series[0]]) {
      expect(owner.tooltip.formatter()).toBe('&#60;b&#62;Tom &#38; Jerry&#60;/b&#62;<br>second');
    }
  });
});

it('times and counts read well at their boundaries', () => {
  const texts = [0.0004, 0.9994, 0.9996, 9.96, 59.6, 3599.6].map(formatSeconds);
  expect(texts).toEqual(['< 1 ms', '999 ms', '1.0 s', '10 s', '1 min 0 s', '1 h 0 min']);
  expect(formatCount('9007199254740993')).toBe('9,007,199,254,740,993');
});
