import { posix } from 'node:path';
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

function nestsDeeper(value: unknown, levels: number): boolean {
  return (
    isObject(value) && (levels === 0 || Object.values(value).some((part) => nestsDeeper(part, levels - 1)))
  );
}

/** Puts back the fields that a schema dropped, so that what a later release added survives a save by this one. */
function withUnknownFields(parsed: unknown, given: unknown): unknown {
  if (!isObject(parsed) || !isObject(given)) return parsed;
  if (Array.isArray(parsed)) return parsed.map((item, at) => withUnknownFields(item, given[at]));
  const known = Object.entries(parsed).map(([key, value]) => [key, withUnknownFields(value, given[key])]);
  return { ...given, ...Object.fromEntries(known) };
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
  const liesInFile = (name: string): boolean =>
    name.includes('/') && (paths.has(posix.dirname(name)) || liesInFile(posix.dirname(name)));
  return paths.size < names.length || [...paths].some(liesInFile) ? 'two entries have one path' : undefined;
}

export function decodeManifest(file: string, text: string): Manifest {
  let given: unknown;
  try {
    given = JSON.parse(text);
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
  if (nestsDeeper(given, DEEPEST_NESTING)) throw damaged(file, 'its manifest is nested too deeply');
  const parsed = manifestSchema.safeParse(given);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw damaged(file, `its manifest has a bad ${path.join('.')} (${message})`);
  }
  const contradiction = findContradiction(parsed.data);
  if (contradiction) throw damaged(file, contradiction);
  return withUnknownFields(parsed.data, given) as Manifest;
}

const FILE_FIELDS = ['format', 'version', 'id', 'savedAt', 'entries'];

/** The manifest's records in today's format, with any field that this release does not know. */
export function contentsOf(manifest: Manifest): ProjectContents {
  const fields = Object.entries(manifest).filter(([key]) => !FILE_FIELDS.includes(key));
  return migrate(Object.fromEntries(fields) as ProjectContents, manifest.version);
}
