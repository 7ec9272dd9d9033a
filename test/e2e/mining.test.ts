import { readFileSync } from 'node:fs';
import path from 'node:path';
import { weftResult } from '../support/cli.ts';
import { expect, test } from './support/app.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const HUB = '<img src=x> & hub';
const ODD = '<b>odd</b>';

/** A hub joined to a ring of 12, whose labels alternate. Its counts can be worked out on paper. */
function wheel() {
  const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const node = (id, role) => `<node id="${escaped(id)}"><data key="role">${escaped(role)}</data></node>`;
  const edge = (from, to) => `<edge source="${escaped(from)}" target="${to}"/>`;
  return `<graphml><key id="role" for="node" attr.name="role" attr.type="string"/><graph edgedefault="undirected">
    ${node(HUB, 'centre')}${range(12)
      .map((at) => node(`r${at}`, at % 2 ? ODD : 'even'))
      .join('')}
    ${range(12)
      .map((at) => edge(HUB, `r${at}`) + edge(`r${at}`, `r${(at + 1) % 12}`))
      .join('')}
  </graph></graphml>`;
}

function edgeList(size, isJoined) {
  return range(size)
    .flatMap((a) =>
      range(a)
        .filter((b) => isJoined(a, b))
        .map((b) => `${a} ${b}`),
    )
    .join('\n');
}

async function openWith({ launch, folder }, ...files) {
  const project = path.join(folder, 'graphs.weft');
  for (const file of files) await weftResult('inspect', file, '--as', 'graph', '--project', project);
  return launch(project);
}

async function newRun(app, graph, analysis) {
  await app.row(graph).click();
  await app.button('New run').click();
  await app.openTab(analysis);
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

const patternText = ({ page }) => page.getByLabel('Pattern as text');
const figure = ({ page }, name) => page.getByRole('group', { name, exact: true }).getByRole('definition');
const cellsOf = (rows) =>
  rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
const option = ({ page }, text) => page.locator('.n-base-select-option', { hasText: text });

test(
  'draws a pattern with the mouse, counts it, opens a match and exports them all',
  { tag: '@chromium' },
  async ({ launch, folder, write }) => {
    const app = await openWith({ launch, folder }, write('wheel.graphml', wheel()));
    const { page } = app;
    await newRun(app, 'wheel', 'Pattern count');
    await app.button('Clear the pattern').click();
    await expect(app.button('Start')).toBeDisabled();

    const canvas = await page.getByRole('application', { name: 'Pattern canvas' }).boundingBox();
    const [a, b, c, d] = [
      [-120, -60],
      [-120, 60],
      [0, 0],
      [130, 0],
    ].map(([x, y]) => [canvas.x + canvas.width / 2 + x, canvas.y + canvas.height / 2 + y]);
    for (const point of [a, b, c]) await page.mouse.click(...point);
    await drag(page, a, b);
    await expect(page.getByRole('alert')).toHaveText('The pattern is not connected: no path joins c to a.');
    for (const [from, to] of [
      [b, c],
      [c, a],
      [c, d],
    ])
      await drag(page, from, to);
    await expect(patternText(app)).toHaveValue('a-b, b-c, c-a, c-d');
    await expect(page.getByRole('region', { name: 'What is counted' })).toContainText(
      '2 symmetries (a and b are alike)',
    );

    await page.getByText('Move', { exact: true }).click();
    const placeOfD = async () => {
      const { x, y, width, height } = await app.button('Vertex d').boundingBox();
      return [x + width / 2, y + height / 2];
    };
    await app.button('Vertex d').hover();
    const [x, y] = await placeOfD();
    await drag(page, [x, y], [x, y - 50]);
    await expect.poll(async () => (await placeOfD())[1]).toBeCloseTo(y - 50, -1);
    await expect(patternText(app)).toHaveValue('a-b, b-c, c-a, c-d');

    await page.getByRole('checkbox', { name: 'Count for each vertex' }).click();
    await app.button('Start').click();
    // Each of 12 triangles has 10 tails at the hub and one at either other corner.
    await expect(figure(app, 'Subgraphs')).toHaveText('144');
    await expect(figure(app, 'Embeddings')).toHaveText('288');

    await app.button('Next matches').click();
    await expect(page.getByText('11–20 of 144')).toBeVisible();
    const rows = app.tableRows('Matches');
    await rows.nth(4).click();
    const chosen = (await cellsOf(rows))[4];
    expect(chosen).toContain(HUB);
    const drawing = page.getByRole('figure', { name: 'Match in its neighbourhood' });
    await expect(drawing).toContainText('Match 15');
    await expect(drawing).toContainText('With its 9 neighbours');
    const drawn = () =>
      drawing.locator('.member').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel.split(' · ')[0]));
    await expect.poll(drawn).toEqual(chosen);
    await expect(page.locator('main img, main b')).toHaveCount(0);

    const picture = path.join(folder, 'match.svg');
    await app.answer('save', picture);
    await drawing.getByLabel('Save picture').click();
    await page.getByText('Save as SVG…').click();
    await expect(page.getByText(`Saved ${picture}`)).toBeVisible();
    expect(readFileSync(picture, 'utf8').match(/<circle [^>]*r="4.5"[^>]*stroke="rgb/g)).toHaveLength(9);

    const file = path.join(folder, 'matches.csv');
    await app.answer('save', file);
    await app.button('Export matches').click();
    await page.getByText('All 144 matches…').click();
    await expect(page.getByText('Exported 144 matches')).toBeVisible();
    expect(new Set(readFileSync(file, 'utf8').trim().split('\n').slice(1)).size).toBe(144);

    await app.openTab('Top vertices');
    const ranked = app.tableRows('Subgraphs at each vertex');
    await expect(ranked.first().getByRole('cell')).toHaveText([HUB, 'centre', '144', '100%']);
    await ranked.nth(1).click();
    // The other 3 places of each of the 144 are shared evenly by the 12 vertices of the ring.
    await expect(page.getByText('1–10 of 36')).toBeVisible();
  },
);

test('edits a pattern by keyboard and as text, with the graph’s labels and an anchor', async ({
  launch,
  folder,
  write,
}) => {
  const app = await openWith({ launch, folder }, write('wheel.graphml', wheel()));
  const { page } = app;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await newRun(app, 'wheel', 'Pattern count');
  await app.button('House').click();
  await expect(page.getByRole('button', { name: /^Edge between/ })).toHaveCount(6);

  await patternText(app).fill('a-b, b=c');
  await expect(page.locator('mark')).toHaveText('=');
  await expect(page.getByRole('alert')).toContainText('but found "="');
  await expect(app.button('Start')).toBeDisabled();

  await patternText(app).fill('');
  await page.getByRole('application').focus();
  await press('n', 'n', 'n', 'Enter', 'Shift+Tab', 'Shift+Tab', 'Enter');
  await expect(patternText(app)).toHaveValue('a-b, b-c, c-a');
  await press('d', 'a');
  await expect(patternText(app)).toHaveValue('a-b, b-c, a!->c');
  await press('Delete');
  await expect(patternText(app)).toHaveValue('a-b, b-c');
  await press('Control+z', 'Control+z', 'Control+z');
  await expect(patternText(app)).toHaveValue('a-b, b-c, c-a');

  await app.button('Edge between c and a').focus();
  await page.getByRole('checkbox', { name: 'Absent' }).click();
  await app.button('Vertex b').focus();
  await press('l');
  await expect(option(app, 'even')).toContainText('6 vertices');
  // Enter comes before the labels that contain the text, as it may from a quick typist.
  await page.locator('input:focus').evaluate(async (input) => {
    input.value = 'odd';
    input.dispatchEvent(new Event('input', { bubbles: true }));
    await Promise.resolve();
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
  });
  await expect(patternText(app)).toHaveValue(`a-b:"${ODD}", b-c, c!-a`);
  await expect(app.button(`Vertex b, labelled ${ODD}`)).toBeFocused();

  await page.getByRole('combobox', { name: 'Through vertex' }).fill('r10');
  await page.getByRole('option', { name: 'r10' }).click();
  await patternText(app).press('Enter');
  // Only the ring has open wedges around an odd vertex, and r10 ends those around r9 and r11.
  await expect(figure(app, 'Subgraphs')).toHaveText('2');
  await expect(app.tableRows('Matches')).toHaveCount(2);
  expect((await cellsOf(app.tableRows('Matches'))).map((row) => row[1]).sort()).toEqual(['r11', 'r9']);

  await app.button('Run with changes').click();
  await expect(app.button(`Vertex b, labelled ${ODD}`)).toBeVisible();
  await patternText(app).fill('a:nobody-b');
  await app.button('Start').click();
  await expect(page.getByText('No vertex has the label "nobody"')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'No matches' })).toBeVisible();
});

test('estimates a count as it runs, keeps that when stopped, and lists its matches', async ({
  launch,
  folder,
  write,
}) => {
  const app = await openWith(
    { launch, folder },
    write(
      'dense.txt',
      edgeList(400, (a, b) => (a * b + a + b) % 3 !== 0),
    ),
  );
  await newRun(app, 'dense', 'Pattern count');
  await patternText(app).fill('a-b-c-d-a, e-f-g-h-e, a-e, b-f, c-g, d-h');
  await app.button('Start').click();
  await app.button('Stop, and keep the estimate').click();
  await expect(app.page.getByText('This run was cancelled.')).toBeVisible();
  await expect(figure(app, 'Subgraphs, estimated')).toHaveText(/^about \d\.\d+e18$/);
  await expect(figure(app, '95% interval')).toHaveText(/e18 to .*e18$/);
  await expect(app.page.getByText('The count was not finished')).toBeVisible();
  await app.button('List matches').click();
  await expect(app.tableRows('Matches')).toHaveCount(10);
  await expect(app.page.getByText(/^Sampled: \d+ of its \d+ neighbours/)).toBeVisible();

  await newRun(app, 'dense', 'Pattern count');
  await patternText(app).fill('cycle-8');
  await app.page.getByLabel('Count', { exact: true }).click();
  await option(app, 'Estimate within 2%').click();
  await app.button('Start').click();
  await expect(figure(app, 'Subgraphs, estimated')).toHaveText(/^about \d\.\d+e18$/);
  await expect(app.tableRows('Matches')).toHaveCount(10);
});

test('takes a census, finds frequent patterns and compares graphs', async ({ launch, folder, write }) => {
  const app = await openWith(
    { launch, folder },
    write('wheel.graphml', wheel()),
    write(
      'complete.txt',
      edgeList(6, () => true),
    ),
  );
  const { page } = app;
  const census = [
    ['4-star', '112'],
    ['4-path', '12'],
    ['tailed triangle', '96'],
    ['4-cycle', '0'],
    ['diamond', '12'],
    ['4-clique', '0'],
  ];

  await test.step('census', async () => {
    await newRun(app, 'wheel', 'Motif census');
    await page.getByRole('textbox', { name: 'Random graphs' }).fill('5');
    await app.button('Start').click();
    await expect(page.getByRole('figure', { name: 'Motifs against chance' })).toContainText('z-score');
    expect((await cellsOf(app.tableRows('Motif counts'))).map((row) => row.slice(0, 2))).toEqual(census);

    const file = path.join(folder, 'census.svg');
    await app.answer('save', file);
    await page.getByRole('figure', { name: 'Motifs of 4 vertices' }).getByLabel('Save chart').click();
    await page.getByText('Save as SVG…').click();
    await expect(page.getByText(`Saved ${file}`)).toBeVisible();
    // A curve for each edge of each motif.
    expect(readFileSync(file, 'utf8').match(/ d="M[^"]*Q/g)).toHaveLength(3 + 3 + 4 + 4 + 5 + 6);

    await app.tableRows('Motif counts').filter({ hasText: 'diamond' }).click();
    await app.button('Next matches').click();
    await expect(page.getByText('11–12 of 12')).toBeVisible();
    await expect(app.button('Next matches')).toBeDisabled();
  });

  await test.step('frequent patterns', async () => {
    await newRun(app, 'wheel', 'Frequent patterns');
    await page.getByRole('textbox', { name: 'Least support' }).fill('7');
    await app.button('Start').click();
    await app.button('Try half the support…').click();
    await app.button('Start').click();
    // Paths along the ring: one of 1 edge, two of 2 and one of 3.
    const cards = page.getByRole('list', { name: 'Frequent patterns' }).getByRole('listitem');
    await expect(cards).toHaveText(range(4).map(() => /Support\s*6/));
    await page.locator('.n-select', { has: page.getByLabel('Edges') }).click();
    await option(app, '2 edges').click();
    await cards.nth(1).getByRole('button', { name: 'List' }).click();
    await expect(app.tableRows('Matches')).toHaveCount(6);
    await app.button('Back').click();
    await expect(cards).toHaveCount(2);
    await cards.first().getByRole('button', { name: 'Count' }).click();
    await expect(figure(app, 'Subgraphs')).toHaveText('6');
  });

  await test.step('comparison', async () => {
    const table = () => cellsOf(app.tableRows('Counts by graph'));
    await app.button('Compare graphs').click();
    await expect.poll(table).toEqual(census);
    await app.button('Count (1 run)').click();
    await expect.poll(table).toEqual(census.map((row, at) => [...row, at === 5 ? '15' : '0']));
    await expect(page.getByRole('figure', { name: 'Motifs of 4 vertices, by graph' })).toContainText(
      'complete',
    );

    await page.getByText('Cliques', { exact: true }).click();
    await app.button('Count (2 runs)').click();
    await expect.poll(table).toEqual([
      ['3', '12', '20'],
      ['4', '0', '15'],
      ['5', '0', '6'],
    ]);

    await page.getByText('Patterns', { exact: true }).click();
    await app.button('Count (6 runs)').click();
    await page.getByText('Per edge').click();
    await expect.poll(table).toEqual([
      ['Triangle', '0.5', '1.33'],
      ['4-cycle', '0.5', '3'],
      ['Diamond', '0.5', '6'],
    ]);

    // The other graph has no attribute of the name that the frequent patterns were found by.
    await app.row('Pattern count 1').click({ button: 'right' });
    await page.getByText('Compare across graphs').click();
    await app.button('Count (1 run)').click();
    await expect(page.getByRole('alert')).toContainText(/complete: .*role/);
    await expect.poll(table).toEqual([[expect.stringContaining(ODD), '0.25']]);
  });
});
