import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { endpointDomains } from '../../electron/common/dataset.ts';
import { newRecordId } from '../../electron/common/project/record-id.ts';
import { generateWorkload } from '../../electron/engine/datasets/generate/workloads.ts';
import { withHost } from '../../electron/engine/devices/native/host.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { openProject } from '../../electron/engine/project/file/open-project.ts';
import { saveProject } from '../../electron/engine/project/file/save-project.ts';
import { ProjectReader } from '../../electron/engine/project/project-reader.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { datasetFolder } from '../../electron/engine/project/working/layout.ts';
import { executeRun } from '../../electron/engine/runs/execute-run.ts';
import { newRun } from '../../electron/engine/runs/new-run.ts';
import { Workspace } from '../../electron/engine/runs/workspace.ts';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';
import { writeDataset } from '../../electron/engine/project/storage/write-dataset.ts';

class Dictionary {
  #codes = new Map();
  #texts = [];

  encode(value) {
    const text = String(value);
    if (!this.#codes.has(text)) this.#codes.set(text, this.#texts.push(text) - 1);
    return this.#codes.get(text);
  }

  get length() {
    return this.#texts.length;
  }

  get(code) {
    return this.#texts[code];
  }
}

function textAttribute(owner, name, values) {
  const texts = new Dictionary();
  const codes = Int32Array.from(values, (value) => (value === undefined ? -1 : texts.encode(value)));
  return { owner, name, type: 'text', codes: MappedArray.from('int32', codes), texts };
}

/** A throwaway project that runs analyses on the calling thread, with no importer and no workers. */
export class Sandbox {
  project = Project.create(tmpdir());
  workspace = new Workspace();
  #files = [];

  constructor(choice = { backend: 'cpu' }) {
    this.choice = choice;
  }

  /**
   * `rows` are [user, item, value?, time?]. `users` and `items` fix the order of the first codes, and each of
   * `attributes`, [owner, name, texts or numbers], runs beside them.
   */
  addRatings(rows, { users = [], items = [], attributes = [], name = 'ratings', plainTimes } = {}) {
    const columns = attributes.map(([owner, title, values]) =>
      values instanceof Float64Array
        ? { owner, name: title, type: 'number', values: MappedArray.from('float64', values) }
        : textAttribute(owner, title, values),
    );
    return this.#addRows('ratings', name, rows, { users, items }, columns, plainTimes && { plainTimes });
  }

  /**
   * `edges` are [source, target, value?, time?]. `vertices` fixes the order of the first codes, and may add lone ones.
   * `labels` runs beside `vertices`, and `edgeLabels` beside `edges`; both become an attribute "label".
   */
  addGraph(edges, { vertices = [], labels, edgeLabels, name = 'graph', ...reading } = {}) {
    const attributes = [
      labels && textAttribute('vertices', 'label', labels),
      edgeLabels && textAttribute('rows', 'label', edgeLabels),
    ];
    return this.#addRows('graph', name, edges, { vertices }, attributes.filter(Boolean), reading);
  }

  addWorkload(name, options) {
    return this.#add((host, folder, id) => generateWorkload(host, folder, id, name, options));
  }

  /** Returns the finished run's record. `observer` may give `cancel`, `report` and `record`. */
  async run(dataset, analysis, parameters = {}, observer = {}) {
    const run = newRun(this.project.contents, {
      datasetId: dataset.id,
      analysis,
      parameters,
      choice: this.choice,
    });
    this.project.addRun(run);
    return this.execute(run, observer);
  }

  async execute(run, observer = {}) {
    const history = [];
    const outcome = await executeRun(
      { project: this.project.snapshot(), run },
      {
        workspace: this.workspace,
        monitor: {
          cancel: observer.cancel ?? new CancelFlag(),
          report: (progress) => observer.report?.(progress),
        },
        emit({ point }) {
          if (!point) return;
          history.push(point);
          observer.record?.(point);
        },
      },
    );
    this.project.updateRun(run.id, { ...outcome, history, status: 'done' });
    return this.project.contents.runs.find(({ id }) => id === run.id);
  }

  /** Gives `body` what a question about a dataset or a run is given. */
  withSession(dataset, body, monitor = {}) {
    const request = { project: this.project.snapshot(), datasetId: dataset.id, choice: this.choice };
    return this.workspace.withSession(request, { cancel: new CancelFlag(), report() {}, ...monitor }, body);
  }

  read(body) {
    const reader = new ProjectReader(this.project.snapshot());
    try {
      return body(reader);
    } finally {
      reader.close();
    }
  }

  /** Saves the project, and goes on with what opening that file gives. */
  async reopen() {
    const [saved, monitor] = [this.project, { cancel: new CancelFlag(), report() {} }];
    const file = `${saved.folder}.weft`;
    await saveProject(saved.saveRequest(file), monitor);
    this.close();
    this.project = Project.create(tmpdir());
    this.project.load(await openProject({ file, folder: this.project.folder }, monitor));
    this.#files.push(file);
  }

  close() {
    this.workspace.close();
    this.project.close();
    for (const file of this.#files.splice(0)) rmSync(file);
  }

  #addRows(kind, name, rows, firstIds, attributes, reading) {
    const ids = {};
    for (const [domain, first] of Object.entries(firstIds)) {
      ids[domain] = new Dictionary();
      for (const id of first) ids[domain].encode(id);
    }
    const [from, to] = endpointDomains(kind).map((domain, side) =>
      MappedArray.from(
        'int32',
        Int32Array.from(rows, (row) => ids[domain].encode(row[side])),
      ),
    );
    const width = rows[0]?.length ?? 0;
    const value =
      width > 2
        ? MappedArray.from(
            'float32',
            Float32Array.from(rows, (row) => row[2]),
          )
        : undefined;
    const time =
      width > 3
        ? MappedArray.from(
            'float64',
            Float64Array.from(rows, (row) => row[3]),
          )
        : undefined;
    return this.#add((host, folder, id) => ({
      ...writeDataset(host, folder, { id, name, kind, from, to, value, time, ids, attributes }),
      ...reading,
    }));
  }

  #add(write) {
    const id = newRecordId();
    const folder = new ArrayFolder(datasetFolder(this.project.folder, id));
    try {
      const record = withHost(undefined, (host) => write(host, folder, id));
      this.project.addDataset(record);
      return record;
    } finally {
      folder.close();
    }
  }
}
