// npm run bench -- waits --window
// The wait in the real window, from a click to the frame that shows its answer. `waits` makes the files, and starts this.
import path from 'node:path';
import { test } from '../e2e/support/app.ts';
import { openInWizard } from '../e2e/support/import-file.ts';
import { printTable } from './measure.ts';

const { ratings, graph } = JSON.parse(process.env.WEFT_BENCH_FILES);
const CHART = 'main figure x-vue-echarts :is(svg, canvas)';

/** Timed in the page, so that the test's own delays do not count. Gives the seconds until each state was drawn. */
function clickAndWait(button, ...states) {
  return button.evaluate(async (element, wanted) => {
    const began = performance.now();
    element.click();
    const seconds = [];
    const isShown = ([selector, text]) => {
      const found = element.isConnected && text === undefined ? null : document.querySelector(selector);
      return found && (text === undefined || found.textContent.includes(text));
    };
    for (const state of wanted) {
      while (!state.every(isShown)) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      seconds.push(((performance.now() - began) / 1000).toFixed(2));
    }
    return seconds;
  }, states);
}

test('from the click to the chart', async ({ app }) => {
  test.setTimeout(0);
  const rows = [];
  for (const [file, analyses] of [
    [ratings, ['ALS', 'Implicit ALS']],
    [graph, ['PageRank', 'Cliques', 'Vertex measures']],
  ]) {
    const data = path.parse(file).name;
    await openInWizard(app, file);
    await app.button('Import').click({ trial: true });
    const [imported] = await clickAndWait(app.button('Import'), [[CHART]]);
    rows.push({ click: 'Import', data, 'first chart': imported, done: imported });
    for (const analysis of analyses) {
      await app.row(data).click();
      await app.button('New run').click();
      await app.openTab(analysis);
      await app.button('Start').click({ trial: true });
      const isDone = ['main [role=status]', 'Done'];
      const [first, done] = await clickAndWait(app.button('Start'), [[CHART]], [[CHART], isDone]);
      rows.push({ click: `Start: ${analysis}`, data, 'first chart': first, done });
    }
  }
  printTable(rows);
});
