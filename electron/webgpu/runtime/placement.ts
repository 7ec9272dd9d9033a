// Fits a dispatch's arrays into the storage buffers that a stage may have. An array takes one for each page that
// its window touches. If that comes to too many, windows are copied, smallest first: those that are only read into
// shared packs, and one that is written and lies across two pages into a buffer of its own, and back.
// A small window that lies across two pages is always moved so: that costs less than compiling for one more page.
import { WeftError } from '../../common/errors.ts';
import type { GpuFacts } from '../device-kernels.ts';
import { ALIGNMENT, roundUp, type ElementType, type GpuArray, type View } from './gpu-array.ts';
import { mebibytes } from './memory.ts';

const SMALL_BYTES = 1 << 20;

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
  /** Copied to a buffer of its own. */
  moved?: boolean;
  /** Copied to a shared buffer. */
  packed?: { pack: number; offset: number };
}

export interface Placement {
  regions: Region[];
  /** The bytes of each shared buffer. */
  packs: number[];
}

export function pageRange({ array, begin, end }: Region): [first: number, count: number] {
  const first = Math.min(Math.floor(begin / array.pageBytes), array.pages.length - 1);
  return [first, Math.max(1, Math.ceil(end / array.pageBytes) - first)];
}

/** The buffers that a region does not share. */
export function ownBuffers(region: Region): number {
  return region.packed ? 0 : region.moved ? 1 : pageRange(region)[1];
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
  const packs: number[] = [];
  const bytesOf = (region: Region): number => region.end - region.begin;
  const buffers = (): number => regions.reduce((total, region) => total + ownBuffers(region), packs.length);
  // Small ones keep their order, so that the kernel's form does not change with their sizes.
  const sizeClass = (region: Region): number => Math.max(bytesOf(region), SMALL_BYTES);
  const movable = regions
    .filter((region) => bytesOf(region) <= facts.bindingBytes)
    .sort((a, b) => sizeClass(a) - sizeClass(b));
  for (const region of movable) region.moved = ownBuffers(region) > 1 && bytesOf(region) <= SMALL_BYTES;

  for (const region of movable) {
    if (buffers() <= facts.storageBuffers) break;
    if (region.access !== 'read') {
      region.moved ||= ownBuffers(region) > 1;
      continue;
    }
    let pack = packs.findIndex((bytes) => bytes + bytesOf(region) <= facts.bindingBytes);
    if (pack < 0) pack = packs.push(0) - 1;
    region.packed = { pack, offset: packs[pack]! };
    packs[pack] = region.packed.offset + bytesOf(region);
  }
  if (buffers() <= facts.storageBuffers) return { regions, packs };
  const bytes = regions.reduce((total, region) => total + bytesOf(region), 0);
  throw new WeftError(
    'out-of-memory',
    `The data is too large for this WebGPU adapter: one step (${label}) needs ${mebibytes(bytes)} at once, in ` +
      `${buffers()} buffers, and the adapter binds ${facts.storageBuffers} of ${mebibytes(facts.bindingBytes)}. ` +
      'Use another backend',
  );
}
