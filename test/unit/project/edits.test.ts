import fc from 'fast-check';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { RecentProjects } from '../../../electron/main/desk/recent-projects.ts';
import { journalFile, readJournal } from '../../../electron/engine/project/working/journal.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { addMadeUpRun, fingerprint, names, open, save } from '../../support/saved-projects.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();

describe('edits', () => {
  let sandbox, project;
  beforeEach(() => {
    sandbox = new Sandbox();
    ({ project } = sandbox);
    sandbox.addGraph([['a', 'b']]);
    sandbox.addGraph([['c', 'd']]);
    for (const name of ['one', 'two', 'three']) addMadeUpRun(project, name, { values: Int32Array.of(1) });
  });
  afterEach(() => sandbox.close());

  it('are all undone and redone exactly, and undoing them all leaves nothing to save', async () => {
    await save(project, at('a.weft'));
    const start = fingerprint(project);
    const edit = fc.tuple(fc.constantFrom('rename', 'setNote', 'delete'), fc.nat());
    fc.assert(
      fc.property(fc.array(edit), (edits) => {
        edits.forEach(([kind, pick], step) => {
          const { datasets, runs } = project.contents;
          const records = kind === 'setNote' ? runs : [...datasets, ...runs];
          const id = records[pick % records.length]?.id;
          if (id) project[kind](kind === 'delete' ? [id] : id, `text ${step}`);
        });
        const end = project.contents;
        let steps = 0;
        for (; project.edits.undoLabel; steps++) project.edits.undo();
        expect(fingerprint(project)).toEqual(start);
        expect(project.dirty).toBe(false);
        for (let step = 0; step < steps; step++) project.edits.redo();
        expect([project.contents, project.dirty]).toEqual([end, steps > 0]);
        expect(readJournal(project.folder).contents).toEqual(end);
        while (project.edits.undoLabel) project.edits.undo();
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it('can bring back a dataset and its runs after a save without them', async () => {
    const whole = fingerprint(project);
    project.delete([project.contents.datasets[0].id]);
    expect([names(project.contents.datasets), project.contents.runs]).toEqual([['graph (2)'], []]);
    await save(project, at('a.weft'));
    expect(project.edits.undoLabel).toBe('Delete "graph"');
    project.edits.undo();
    await save(project, at('a.weft'));
    expect(fingerprint(await open(at('a.weft'), at('work')))).toEqual(whole);
  });

  it('never leave two records with one name, since commands go by names', () => {
    const [one, two] = project.contents.runs;
    project.rename(one.id, 'first');
    project.delete([two.id]);
    for (const name of ['one', 'two']) addMadeUpRun(project, name);
    project.edits.undo();
    project.edits.undo();
    expect(names(project.contents.runs)).toEqual(['one', 'two', 'three', 'one (2)', 'two (2)']);
  });

  it('treat the typing of one note as one step', () => {
    const { id } = project.contents.runs[0];
    for (const note of ['a', 'ab', 'abc']) project.setNote(id, note);
    project.edits.undo();
    expect([project.contents.runs[0].note, project.edits.undoLabel]).toEqual(['', null]);
    project.edits.redo();
    expect(project.contents.runs[0].note).toBe('abc');
  });

  it('end a step of typing at a save, at a pause, and when erasing begins', async () => {
    const { id } = project.contents.runs[0];
    project.setNote(id, 'saved');
    await save(project, at('a.weft'));
    project.setNote(id, 'saved word');
    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
    for (const note of ['saved word m', 'saved word more', '']) project.setNote(id, note);
    later.mockRestore();
    const undone = Array.from({ length: 4 }, () => (project.edits.undo(), project.contents.runs[0].note));
    expect(undone).toEqual(['saved word more', 'saved word', 'saved', '']);
  });

  it('refuse an empty name, a taken one, and a record that is gone', () => {
    const { id } = project.contents.runs[0];
    expect(() => project.rename(id, '  ')).toThrow('cannot be empty');
    expect(() => project.rename(id, 'two')).toThrow('is taken');
    expect(() => project.delete([id, 'gone'])).toThrow('no longer in the project');
    expect(project.edits.undoLabel).toBeNull();
  });

  it('write one run, and not all 500, when a run changes', () => {
    const history = Array.from({ length: 15 }, (_, iteration) => ({ iteration, trainRmse: Math.PI }));
    const runs = Array.from({ length: 500 }, (_, at) => addMadeUpRun(project, `Run ${at}`, { history }));
    project.rename(runs[0].id, 'so that the journal starts afresh');
    const before = statSync(journalFile(project.folder)).size;
    for (let length = 0; length < 100; length++)
      project.updateRun(runs[9].id, { history: history.slice(0, length) });
    project.updateRun(runs[9].id, { status: 'cancelled' });
    const grown = statSync(journalFile(project.folder)).size - before;
    expect(grown).toBeGreaterThan(0);
    expect(grown).toBeLessThan(before / 50);
    expect(readJournal(project.folder).contents).toEqual(project.contents);
  });

  it('shorten a long journal, but not while a sync has it open, when Windows would refuse', async () => {
    const [{ id }] = project.contents.runs;
    const bytes = () => statSync(journalFile(project.folder)).size;
    await project.secure();
    project.setNote(id, 'starts a sync');
    await Promise.resolve();
    for (const letter of 'abcd') project.setNote(id, letter.repeat(1 << 19));
    expect(bytes()).toBeGreaterThan(4 << 19);
    expect(bytes()).toBeLessThan(5 << 19);
    await project.secure();
    project.setNote(id, 'short');
    expect(bytes()).toBeLessThan(1 << 16);
    expect(project.recoveryProblem).toBeNull();
    expect(readJournal(project.folder).contents).toEqual(project.contents);
  });

  it('go on when the recovery copy cannot be written, and say so until it can', async () => {
    await project.secure();
    const { id } = project.contents.runs[0];
    rmSync(journalFile(project.folder));
    mkdirSync(journalFile(project.folder));
    project.rename(id, 'renamed');
    expect(project.recoveryProblem).toMatch(/Could not keep a recovery copy/);
    rmSync(journalFile(project.folder), { recursive: true });
    project.setNote(project.contents.runs[1].id, 'note');
    expect(project.recoveryProblem).toBeNull();
    expect(readJournal(project.folder).contents.runs[0].name).toBe('renamed');
  });
});

it('lists the ten latest projects once each', () => {
  const recent = new RecentProjects(at('settings', 'recent.json'));
  for (const name of 'abcdefghijklc') recent.add(name);
  recent.remove('k');
  expect(new RecentProjects(at('settings', 'recent.json')).list().join('')).toBe('cljihgfed');
});
