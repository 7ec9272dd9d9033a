import { InputError } from '../../../common/errors.ts';
import {
  FORMAT_VERSION,
  manifestHeadSchema,
  manifestSchema,
  type Manifest,
  type ProjectContents,
} from '../../../common/project/manifest.ts';
import { migrate } from '../migrate.ts';
import { entryFolder } from '../working/layout.ts';
import { damaged } from '../../../system/file-errors.ts';

export const MANIFEST_ENTRY = 'manifest.json';

const SAFE_ENTRY = /^(datasets|runs|checkpoints)(\/\w([\w.-]{0,126}\w)?){2,4}$/;
const WINDOWS_DEVICE = /\/(con|prn|aux|nul|com\d|lpt\d)([./]|$)/i;
const DEEPEST_NESTING = 64;

/** Whether the name is a plain file inside a record's folder, on every system. */
export function isSafeEntryName(name: string): boolean {
  return SAFE_ENTRY.test(name) && !WINDOWS_DEVICE.test(name);
}

export function notAProject(file: string, cause: string): InputError {
  return new InputError(`${file} is not a Weft project: ${cause}.`);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function nestsDeeper(value: object, levels: number): boolean {
  if (levels === 0) return true;
  for (const part of Array.isArray(value) ? (value as unknown[]) : Object.values(value))
    if (isObject(part) && nestsDeeper(part, levels - 1)) return true;
  return false;
}

/** Puts back the fields that a schema dropped, so that what a later release added survives a save by this one. */
function restoreUnknownFields(parsed: unknown, given: unknown): void {
  if (parsed === given || !isObject(parsed) || !isObject(given)) return;
  for (const key of Array.isArray(given) ? given.keys() : Object.keys(given)) {
    if (Object.hasOwn(parsed, key)) restoreUnknownFields(parsed[key], given[key]);
    else if (key !== '__proto__') parsed[key] = given[key];
  }
}

function findContradiction({ datasets, runs, entries }: Manifest): string | undefined {
  const ids = [...datasets, ...runs].map(({ id }) => id);
  if (new Set(ids).size < ids.length) return 'two of its records have the same id';
  const datasetIds = new Set(datasets.map(({ id }) => id));
  const orphan = runs.find(({ datasetId }) => !datasetIds.has(datasetId));
  if (orphan) return `the dataset of its run "${orphan.name}" is missing`;
  const folders = new Set([
    ...datasets.map(({ id }) => `datasets/${id}`),
    ...runs.flatMap(({ id }) => [`runs/${id}`, `checkpoints/${id}`]),
  ]);
  const names = Object.keys(entries);
  const stray = names.find((name) => !isSafeEntryName(name) || !folders.has(entryFolder(name)));
  if (stray !== undefined) return `${JSON.stringify(stray)} is not a name that a project may hold`;
  // Some disks ignore case.
  const paths = new Set(names.map((name) => name.toLowerCase()));
  const parents = new Set([...paths].map((name) => name.slice(0, name.lastIndexOf('/'))));
  const isInFile = (folder: string): boolean =>
    folder.includes('/') && (paths.has(folder) || isInFile(folder.slice(0, folder.lastIndexOf('/'))));
  return paths.size < names.length || [...parents].some(isInFile) ? 'two entries have one path' : undefined;
}

export function decodeManifest(file: string, bytes: Buffer): Manifest {
  let given: unknown;
  try {
    given = JSON.parse(bytes.toString());
  } catch {
    throw damaged(file, 'its manifest is not JSON');
  }
  const head = manifestHeadSchema.safeParse(given);
  if (!head.success) throw notAProject(file, 'its manifest does not name the format and its version');
  if (head.data.version > FORMAT_VERSION) {
    throw new InputError(
      `${file} was saved by a newer version of Weft (format ${head.data.version}; this one reads up to ` +
        `${FORMAT_VERSION}), and was left as it is. Update Weft to open it.`,
    );
  }
  if (nestsDeeper(given as object, DEEPEST_NESTING)) throw damaged(file, 'its manifest is nested too deeply');
  const parsed = manifestSchema.safeParse(given);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw damaged(file, `its manifest has a bad ${path.join('.')} (${message})`);
  }
  const contradiction = findContradiction(parsed.data);
  if (contradiction) throw damaged(file, contradiction);
  restoreUnknownFields(parsed.data, given);
  return parsed.data;
}

const FILE_FIELDS = ['format', 'version', 'id', 'savedAt', 'entries'];

/** The manifest's records in today's format, with any field that this release does not know. */
export function contentsOf(manifest: Manifest): ProjectContents {
  const fields = Object.entries(manifest).filter(([key]) => !FILE_FIELDS.includes(key));
  return migrate(Object.fromEntries(fields) as ProjectContents, manifest.version);
}
