// Hashes show that a file is as it was written. These checks show that what was written makes sense.
import { statSync } from 'node:fs';
import path from 'node:path';
import { chunksOf, chunkTypes, type HostArray } from '../../../common/arrays.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import { endpointDomains, type Dataset } from '../../../common/dataset.ts';
import { InputError, toFailure } from '../../../common/errors.ts';
import { ArrayFolder } from '../storage/array-folder.ts';
import { elementCount, readNpyHeader } from '../storage/npy.ts';
import { ProjectReader } from '../project-reader.ts';
import type { ProjectSnapshot } from '../working/layout.ts';
import { damaged } from './manifest-codec.ts';

const OFFSETS_ENDING = '.offsets.npy';

export function checkNpy(file: string): void {
  const { dtype, shape, headerBytes } = readNpyHeader(file);
  const width = chunkTypes[dtype].BYTES_PER_ELEMENT;
  if (headerBytes % width !== 0 || statSync(file).size !== headerBytes + elementCount(shape) * width) {
    throw new InputError(`${path.basename(file)} is not as long as its header says.`);
  }
}

/** A table of texts is `NAME.bytes`, and `NAME.offsets` that rise from 0 to its length. */
export function checkTexts(offsetsFile: string): void {
  const folder = new ArrayFolder(path.dirname(offsetsFile));
  const name = path.basename(offsetsFile, OFFSETS_ENDING);
  try {
    const offsets = folder.open(`${name}.offsets`, 'int64');
    let last = 0n;
    let isInOrder = offsets.length > 0;
    for (const [chunk] of chunksOf(offsets)) {
      for (const offset of chunk) {
        isInOrder &&= offset >= last;
        last = offset;
      }
    }
    if (!isInOrder || last !== BigInt(folder.open(`${name}.bytes`, 'uint8').length)) {
      throw new InputError(`the texts of "${name}" are out of order.`);
    }
  } finally {
    folder.close();
  }
}

function checkDataset(dataset: Dataset, cancel: CancelFlag): void {
  const { name, kind, rows, attributes } = dataset.record;
  const checkLength = (array: HostArray | undefined, length: number): void => {
    if (array && array.length !== length) throw new InputError(`a column of "${name}" has the wrong length.`);
  };
  const checkCodes = (codes: HostArray<'int32'>, least: number, end: number): void => {
    for (const [chunk] of chunksOf(codes)) {
      cancel.throwIfCancelled();
      for (let at = 0; at < chunk.length; at++) {
        if (chunk[at]! < least || chunk[at]! >= end)
          throw new InputError(`"${name}" refers to an id that it lacks.`);
      }
    }
  };

  for (const column of [dataset.from, dataset.to, dataset.value, dataset.givenValue, dataset.time])
    checkLength(column, rows);
  const [from, to] = endpointDomains(kind);
  checkCodes(dataset.from, 0, dataset.ids(from).length);
  checkCodes(dataset.to, 0, dataset.ids(to).length);
  for (const { owner, name } of attributes) {
    const attribute = dataset.attribute(owner, name);
    const column = attribute.type === 'text' ? attribute.codes : attribute.values;
    checkLength(column, owner === 'rows' ? rows : dataset.ids(owner).length);
    if (attribute.type === 'text') checkCodes(attribute.codes, -1, attribute.texts.length);
  }
}

/** `entries` were unpacked from `file` into the project's folder, and hold all of its datasets. */
export function checkArrays(
  file: string,
  project: ProjectSnapshot,
  entries: string[],
  cancel: CancelFlag,
): void {
  const reader = new ProjectReader(project);
  try {
    for (const name of entries) if (name.endsWith('.npy')) checkNpy(path.join(project.folder, name));
    for (const name of entries) {
      if (name.startsWith('datasets/') && name.endsWith(OFFSETS_ENDING))
        checkTexts(path.join(project.folder, name));
    }
    for (const { id, location } of project.datasets) if (!location) checkDataset(reader.dataset(id), cancel);
  } catch (error) {
    const { code, message } = toFailure(error);
    throw code === 'input' ? damaged(file, message.replace(/\.$/, '')) : error;
  } finally {
    reader.close();
  }
}
