// Fits a dispatch's arrays into the storage buffers that a stage may have. An array takes one for each page that
// its window touches. If that comes to too many, windows are copied: those that are only read into shared packs,
// smallest first, and one that is written and lies across two pages into a buffer of its own, and back.
import { WeftError } from '../../common/errors.ts';
import type { GpuFacts } from '../device-kernels.ts';
import { ALIGNMENT, roundUp, type ElementType, type GpuArray, type View } from './gpu-array.ts';
import { mebibytes } from './memory.ts';

export type Access = 'read' | 'write' | 'atomic';

export interface Binding {
  name: string;
  view: View;
  access: Access;
}

/** One array's window, under all the names that it is bound by. */
export interface Region {
  names: string[];
  array: GpuArray;
  type: ElementType;
  access: Access;
  begin: number;
  end: number;
  /** Where it is copied to, if it is. */
  copy?: { pack: number; offset: number };
}

/** A temporary buffer. One that is only read may hold several regions. */
export interface Pack {
  bytes: number;
  regions: Region[];
}

export interface Placement {
  regions: Region[];
  packs: Pack[];
}

export function pageRange({ array, begin, end }: Region): [first: number, count: number] {
  const first = Math.min(Math.floor(begin / array.pageBytes), array.pages.length - 1);
  return [first, Math.max(1, Math.ceil(end / array.pageBytes) - first)];
}

/** WebGPU lets a buffer that is written be bound only once. */
function regionsOf(bindings: Binding[]): Region[] {
  const regions: Region[] = [];
  for (const { name, view, access } of bindings.toSorted(
    (a, b) => +(a.access === 'read') - +(b.access === 'read'),
  )) {
    const { array, type } = view;
    if (!array) continue;
    const [begin, end] = [view.begin - (view.begin % ALIGNMENT), roundUp(view.end, ALIGNMENT)];
    const same = regions.find(
      (other) =>
        other.array === array &&
        (other.access !== 'read' || (other.type === type && other.begin === begin && other.end === end)),
    );
    if (!same) {
      regions.push({ names: [name], array, type, access, begin, end });
      continue;
    }
    if (same.type !== type) throw new WeftError('internal', `\`${name}\` is written, and bound as two types`);
    same.names.push(name);
    [same.begin, same.end] = [Math.min(same.begin, begin), Math.max(same.end, end)];
    if (access === 'atomic') same.access = access;
  }
  return regions;
}

export function place(label: string, bindings: Binding[], facts: GpuFacts): Placement {
  const regions = regionsOf(bindings);
  const packs: Pack[] = [];
  const bytesOf = (region: Region): number => region.end - region.begin;
  let buffers = regions.reduce((total, region) => total + pageRange(region)[1], 0);
  if (buffers <= facts.storageBuffers) return { regions, packs };

  for (const region of regions.toSorted((a, b) => bytesOf(a) - bytesOf(b))) {
    const [bytes, pages] = [bytesOf(region), pageRange(region)[1]];
    if (buffers <= facts.storageBuffers || bytes > facts.bindingBytes) break;
    if (region.access !== 'read' && pages === 1) continue;
    const hasRoom = (pack: Pack): boolean =>
      region.access === 'read' &&
      pack.regions[0]!.access === 'read' &&
      pack.bytes + bytes <= facts.bindingBytes;
    let at = packs.findIndex(hasRoom);
    if (at < 0) [at, buffers] = [packs.push({ bytes: 0, regions: [] }) - 1, buffers + 1];
    const pack = packs[at]!;
    region.copy = { pack: at, offset: pack.bytes };
    pack.regions.push(region);
    pack.bytes += bytes;
    buffers -= pages;
  }
  if (buffers <= facts.storageBuffers) return { regions, packs };
  const bytes = regions.reduce((total, region) => total + bytesOf(region), 0);
  throw new WeftError(
    'out-of-memory',
    `The data is too large for this WebGPU adapter: one step (${label}) needs ${mebibytes(bytes)} at once, in ` +
      `${buffers} buffers, and the adapter binds ${facts.storageBuffers} of ${mebibytes(facts.bindingBytes)}. ` +
      'Use another backend',
  );
}
