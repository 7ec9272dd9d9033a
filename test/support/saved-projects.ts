// Saving and opening on the calling thread, and ways to tell what a project holds.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { newRecordId } from '../../electron/common/project/record-id.ts';
import { openProject } from '../../electron/engine/project/file/open-project.ts';
import { saveProject } from '../../electron/engine/project/file/save-project.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { readPart } from '../../electron/engine/project/storage/byte-source.ts';
import { copyOut, heldEntriesOf, sourceOf } from '../../electron/engine/project/working/held-entries.ts';
import { checkpointFolder, runFolder } from '../../electron/engine/project/working/layout.ts';
import { FolderCheckpoints } from '../../electron/engine/project/working/checkpoints.ts';
import { encodeNpyHeader } from '../../electron/engine/project/storage/npy.ts';

export function quietMonitor(report = () => {}) {
  return { cancel: new CancelFlag(), report };
}

export async function save(project, file, monitor = quietMonitor()) {
  const request = project.saveRequest(file);
  const outcome = await saveProject(request, monitor);
  project.markSaved(request, outcome);
  return outcome;
}

export async function open(file, workingRoot, monitor = quietMonitor()) {
  const project = Project.create(workingRoot);
  try {
    project.load(await openProject({ file, folder: project.folder }, monitor));
    return project;
  } catch (error) {
    project.close();
    throw error;
  }
}

function heldEntries({ folder, contents }) {
  return ['datasets', 'runs'].flatMap((kind) =>
    contents[kind].flatMap(({ id }) => heldEntriesOf(folder, `${kind}/${id}`)),
  );
}

/** As a project is once it has been open for a while: each array has been checked, and lies in the working folder. */
export async function openWhole(file, workingRoot) {
  const project = await open(file, workingRoot);
  try {
    heldEntries(project).forEach(copyOut);
    return project;
  } catch (error) {
    project.close();
    throw error;
  }
}

const READ_IN_PYTHON = `import json, sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
manifest = json.loads(archive.read("manifest.json"))
assert archive.testzip() is None and sorted(archive.namelist()) == sorted([*manifest["entries"], "manifest.json"])
print(json.dumps([run["name"] for run in manifest["runs"]]))`;

/** The names of the runs that other zip readers find: yauzl and, where it is installed, the one behind `numpy.load`. */
export async function runsForOthers(file) {
  const zip = await yauzl.fromBufferPromise(readFileSync(file));
  let found;
  for await (const entry of zip.eachEntry())
    if (entry.fileName === 'manifest.json')
      found = names((await json(await zip.openReadStreamPromise(entry))).runs);
  const python = spawnSync('python3', ['-S', '-c', READ_IN_PYTHON, file], { encoding: 'utf8' });
  if (!python.error) assert.deepEqual(python.stderr || JSON.parse(python.stdout), found);
  return found;
}

export function npyBytes(values) {
  return Buffer.concat([encodeNpyHeader('int32', [values.length]), Buffer.from(values.buffer)]);
}

/** Adds a run on the first dataset without computing anything. `values` become its array "values". */
export function addMadeUpRun(project, name, { values, ...fields } = {}) {
  const run = {
    id: newRecordId(),
    datasetId: project.contents.datasets[0].id,
    analysis: 'made-up',
    name,
    note: '',
    createdAt: new Date().toISOString(),
    parameters: {},
    requested: { backend: 'cpu' },
    status: 'done',
    history: [],
    result: { answer: 42 },
    ...fields,
  };
  if (values) {
    mkdirSync(runFolder(project.folder, run.id), { recursive: true });
    writeFileSync(path.join(runFolder(project.folder, run.id), 'values.npy'), npyBytes(values));
  }
  project.addRun(run);
  return run;
}

export function saveCheckpoint(project, runId, state) {
  return new FolderCheckpoints(checkpointFolder(project.folder, runId), 0).saveIfDue(async (arrays) => {
    arrays.create('values', 'int32', [40_000]).write(0, new Int32Array(40_000).fill(state));
    return state;
  });
}

/** As a power cut may: 64 KiB of the file turn to zeros, and its length stays. */
export function zeroPartOf(file) {
  writeFileSync(file, readFileSync(file).fill(0, 4096, 4096 + 65_536));
}

/** The path of the one file under `folder` whose name ends so. */
export function findFile(folder, ending) {
  const found = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(ending));
  if (found.length !== 1) throw new Error(`${folder} holds ${found.length} of ${ending}`);
  return path.join(folder, found[0]);
}

export function sha256(bytes) {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The bytes of "runs/ID/NAME.npy", from the working folder or from the file that the project holds. */
export function entryBytes({ folder }, name) {
  const source = sourceOf(folder, name);
  return readPart(source, 0, Buffer.alloc(source.bytes));
}

/** The records as they would be saved, and the hash of each file that belongs to one. */
export function fingerprint({ folder, contents }) {
  const ids = [...contents.datasets, ...contents.runs].map(({ id }) => id);
  const own = readdirSync(folder, { recursive: true })
    .filter((name) => ids.includes(name.split(path.sep)[1]) && statSync(path.join(folder, name)).isFile())
    .map((name) => name.replaceAll(path.sep, '/'));
  const files = [...own, ...heldEntries({ folder, contents }).map(({ name }) => name)].map((name) => [
    path.normalize(name),
    sha256(entryBytes({ folder }, name)),
  ]);
  return { contents: JSON.parse(JSON.stringify(contents)), files: Object.fromEntries(files) };
}

export function names(records) {
  return records.map(({ name }) => name);
}
