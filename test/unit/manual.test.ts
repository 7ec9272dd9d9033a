// The examples use the built command and the built package. `npm test` builds them first.
import { Command } from 'commander';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { withVariantChosen } from '../../electron/cli/commands/analysis.ts';
import { withModelChosen } from '../../electron/cli/commands/gnn.ts';
import { addCommands } from '../../electron/cli/commands/index.ts';
import { openProject } from '../../electron/library/index.ts';
import { packageRoot } from '../../electron/system/package-root.ts';
import { excuses } from '../../resources/scripts/excuses.ts';
import { commandsPage, commandsPageFile } from '../../resources/scripts/manual/commands-page.ts';
import { writeExampleFiles } from '../../resources/scripts/manual/example-files.ts';
import { oldestNode, startWeft } from '../support/cli.ts';
import { blocksOf, libraryExample, readPage } from '../support/manual.ts';
import { itInSoakIf } from '../support/tiers.ts';

const MOST_WORDS = 16_000;
const FIRST_PAGES = ['README.md', 'docs/getting-started.md'];

const filesIn = (folder, ending) =>
  readdirSync(path.join(packageRoot, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
const manual = ['README.md', ...filesIn('docs', '.md')];
const pages = [...manual, ...filesIn('docs/reference', '.md'), 'CHANGELOG.md'];

const proseOf = (page) => readPage(page).replace(/```.*?```/gs, '');

/** As GitHub makes them of headings. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    page,
    file: file ? path.posix.join(path.posix.dirname(page), file) : page,
    anchor,
  }));
}

/** A page's `weft` lines, split as a shell would split them. One whose comment begins with "needs" cannot run here. */
function commandsOf(page) {
  const lines = blocksOf(page, 'sh').flatMap((block) => block.split('\n'));
  return lines
    .filter((line) => line.startsWith('weft '))
    .map((line) => {
      const [command, comment = ''] = line.split(/ +# /);
      const [, ...words] = [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
      return { line, words, canRun: !comment.startsWith('needs') };
    });
}

describe('the pages', () => {
  it('keep to the word limit', () => {
    expect(manual.map(readPage).join('\n').match(/\S+/g).length).toBeLessThanOrEqual(MOST_WORDS);
  });

  it('link only to files and headings that exist, and leave no page or picture unlinked', () => {
    const links = pages.flatMap(linksOf);
    const isSound = ({ file, anchor }) =>
      existsSync(path.join(packageRoot, file)) && (!anchor || anchorsOf(file).includes(anchor));
    expect(links.filter((link) => !isSound(link))).toEqual([]);
    const linked = links.filter(({ page, file }) => page !== file).map(({ file }) => file);
    expect([...pages, ...filesIn('docs/images', '.png')].filter((file) => !linked.includes(file))).toEqual(
      [],
    );
  });

  it('have the commands as they are now: if not, run "npm run docs:reference"', () => {
    expect(readFileSync(commandsPageFile, 'utf8').split(/\r?\n/)).toEqual(commandsPage().split('\n'));
  });

  it('show only commands and options that exist', () => {
    for (const { line, words: typed } of pages.flatMap(commandsOf)) {
      const words = withModelChosen(withVariantChosen(typed));
      const program = new Command();
      addCommands(program, words);
      const command = program.commands.find((known) => known.name() === words[0]);
      expect(command?.parseOptions(words.slice(1)).unknown, line).toEqual([]);
    }
  });
});

describe('the examples', () => {
  const root = mkdtempSync(path.join(tmpdir(), 'weft-manual-'));
  beforeAll(() => writeExampleFiles(path.join(root, 'examples')));
  afterAll(() => rmSync(root, { recursive: true, force: true }));

  function folderOfExamples() {
    const folder = mkdtempSync(path.join(root, 'page-'));
    cpSync(path.join(root, 'examples'), folder, { recursive: true });
    return folder;
  }

  async function runCommands(page) {
    const cwd = folderOfExamples();
    for (const { line, words } of commandsOf(page).filter(({ canRun }) => canRun)) {
      const { status, stderr } = await startWeft(words, { cwd }).ended;
      expect(status, `${line}\n${stderr}`).toBe(0);
    }
  }

  for (const page of pages.filter((name) => commandsOf(name).length > 0))
    itInSoakIf(!FIRST_PAGES.includes(page))(`of ${page} run`, () => runCommands(page));

  it('of the library run, and print what the data and the saved project hold', async () => {
    const cwd = folderOfExamples();
    mkdirSync(path.join(cwd, 'node_modules'));
    symlinkSync(packageRoot, path.join(cwd, 'node_modules/weft'), 'junction');
    writeFileSync(path.join(cwd, 'example.mjs'), libraryExample());
    const printed = execFileSync(oldestNode, ['example.mjs', 'ratings.csv'], { cwd, encoding: 'utf8' });

    const own = readFileSync(path.join(cwd, 'ratings.csv'), 'utf8').match(/(?<=^viewer-0001,.*,)[\d.]+/gm);
    const mean = own.reduce((sum, rating) => sum + Number(rating), 0) / own.length;
    const project = await openProject(path.join(cwd, 'example.weft'));
    const [run] = project.runs;
    const { items } = await project.recommend(run, 'viewer-0001', 3);
    await project.close();
    expect(run.parameters).toMatchObject({ factors: 16, iterations: 10 });
    expect(printed.split('\n').slice(0, 3)).toEqual([
      `Test RMSE ${run.result.testRmse.toFixed(3)} on ${run.backend.name}`,
      `For viewer-0001: ${items.map(({ id }) => id).join(', ')}`,
      `Their mean rating is ${mean.toFixed(3)}`,
    ]);
  });

  const python = ['/usr/bin/python3', 'python3'].find(
    (file) => spawnSync(file, ['-c', 'import numpy']).status === 0,
  );

  it.skipIf(!python)(`in Python read a project${python ? '' : ` (${excuses.noDevice})`}`, async () => {
    const cwd = folderOfExamples();
    await startWeft(['als', 'ratings.csv', '--factors', 4, '--project', 'study.weft'], { cwd }).ended;
    const [example] = blocksOf('docs/reference/project-format.md', 'python');
    const check = "print(factors.shape, len(items), 'The Silent Orbit' in items)";
    expect(String(execFileSync(python, ['-c', example + check], { cwd })).trim()).toBe('(360, 4) 360 True');
  });
});
