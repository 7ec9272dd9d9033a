// A save first takes in what other programs have saved in the file since this project last saw it.
import { InputError, toFailure } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { passedOn } from '../passed-on.ts';
import { recordOfFolder, sameArrays, sameRecord, type Origin } from '../contents.ts';
import { findTwin } from '../find-twin.ts';
import { mergeContents, withDatasetReplaced } from '../merge.ts';
import { withScratch } from '../working/folders.ts';
import { entryFolder } from '../working/layout.ts';
import { moveRecordFolder, readSeal } from '../working/seals.ts';
import { withArchive, type Archive, type SavedVersion } from './archive-reader.ts';
import { contentsOf } from './manifest-codec.ts';
import { unpack } from './open-project.ts';

/** Our side of a save. */
export interface OwnChanges {
  file: string;
  /** The working folder. */
  folder: string;
  contents: ProjectContents;
  /** A new dataset may give way to the same one saved by another program. For a caller that holds no dataset's id. */
  joinsTwins?: boolean;
}

/** A record that differs from ours only by what a save leaves out has not been changed by anyone. */
function withWhatWasLeftOut(saved: ProjectContents, base: ProjectContents): ProjectContents {
  const stripped = passedOn(base);
  const whole = <R extends { id: string }>(records: R[], known: R[], asSaved: R[]): R[] => {
    const places = new Map(known.map(({ id }, at) => [id, at]));
    return records.map((record) => {
      const at = places.get(record.id);
      return at !== undefined && sameRecord(record, asSaved[at]!) ? known[at]! : record;
    });
  };
  return {
    ...saved,
    datasets: whole(saved.datasets, base.datasets, stripped.datasets),
    runs: whole(saved.runs, base.runs, stripped.runs),
  };
}

/** A merge keeps one side's attributes, and must not drop what the other side has added and saved. */
function checkAdditionsKept(base: ProjectContents, theirs: ProjectContents, merged: ProjectContents): void {
  for (const { id, name: title, attributes } of theirs.datasets) {
    const known = [base, merged].flatMap(
      ({ datasets }) => datasets.find((one) => one.id === id)?.attributes ?? [],
    );
    const lost = attributes.find(
      ({ owner, name }) => !known.some((one) => one.owner === owner && one.name === name),
    );
    if (lost)
      throw new InputError(
        `Another program has added "${lost.name}" to ${title}, whose attributes you have changed too.`,
      );
  }
}

/** Arrays go with their record, so they are fetched wherever the other side's record was taken. */
function fetchArrays(
  archive: Archive,
  request: OwnChanges,
  merged: ProjectContents,
  monitor: Monitor,
): Promise<void> {
  const { folder, contents } = request;
  const isNeeded = (name: string): boolean => {
    const recordFolder = entryFolder(name);
    const [kept, own] = [recordOfFolder(merged, recordFolder), recordOfFolder(contents, recordFolder)];
    if (!kept || own) return kept !== undefined && !sameArrays(kept, own!);
    // One that we had deleted may still have its arrays.
    return (
      readSeal(folder, recordFolder)?.[name.slice(recordFolder.length + 1)] !==
      archive.entries.get(name)!.crc32
    );
  };
  const wanted = new Set(Object.keys(archive.manifest.entries).filter(isNeeded).map(entryFolder));
  return withScratch(folder, async (scratch) => {
    if (wanted.size > 0) await unpack(archive, scratch(), monitor, (name) => wanted.has(name));
    for (const name of wanted) moveRecordFolder(scratch(), folder, name);
  });
}

/** A dataset that both sides imported from one file becomes one. */
function joinTwins(
  { folder, contents }: OwnChanges,
  theirs: ProjectContents,
  merged: ProjectContents,
  monitor: Monitor,
): ProjectContents {
  const savedIds = new Set(theirs.datasets.map(({ id }) => id));
  let joined = merged;
  for (const own of contents.datasets.filter(({ id }) => !savedIds.has(id))) {
    const datasets = merged.datasets.filter(({ id, name }) => savedIds.has(id) && name === own.name);
    const twin = findTwin({ folder, datasets, runs: [] }, own, monitor.cancel);
    if (twin) joined = withDatasetReplaced(joined, own.id, twin);
  }
  return joined;
}

/** `merged` is absent if the file is as `origin` left it. */
export async function takeInChanges(
  request: OwnChanges,
  origin: Origin,
  monitor: Monitor,
): Promise<{ saved: SavedVersion; merged?: ProjectContents }> {
  const takeIn = async (saved: Archive): ReturnType<typeof takeInChanges> => {
    if (saved.revision === origin.revision) return { saved };
    if (origin.id !== null && origin.id !== saved.manifest.id) {
      throw new InputError(`${request.file} has been replaced by another project, and was left as it is.`);
    }
    const theirs = withWhatWasLeftOut(contentsOf(saved.manifest), origin.contents);
    const merged = mergeContents(origin.contents, request.contents, theirs);
    checkAdditionsKept(origin.contents, theirs, merged);
    await fetchArrays(saved, request, merged, monitor);
    return { saved, merged: request.joinsTwins ? joinTwins(request, theirs, merged, monitor) : merged };
  };
  try {
    return await withArchive(request.file, takeIn, origin.revision);
  } catch (error) {
    const { code, message } = toFailure(error);
    throw code === 'input' ? new InputError(`${message} Save your work under another name.`) : error;
  }
}
