import { WeftError } from '../../common/errors.ts';
import type { GpuFacts } from '../device-kernels.ts';
import { declareArrays, slotsOf, storedBytes } from './accessors.ts';
import { FIRST_TEXTURE, UNIFORM_BYTES, type Commands, type Pipeline, type Stretch } from './commands.ts';
import { View, type GpuArray } from './gpu-array.ts';
import type { Memory } from './memory.ts';
import { ownBuffers, pageRange, place, type Binding, type Placement, type Region } from './placement.ts';

type Arrays = Record<string, GpuArray | View>;

/**
 * One run of a kernel. Its source declares no bindings: it reads `params.NAME`, and reaches arrays through the
 * functions of accessors.ts. `group_number(workgroup_id)` is its workgroup, from 0 to `params.groups`.
 */
export interface Dispatch {
  /** Names the step in errors. */
  label: string;
  /** WGSL texts, joined in this order. */
  source: string | readonly string[];
  /** `main` by default. */
  entry?: string;
  enable?: readonly 'f16'[];
  /** Become `const NAME`: a u32 or a bool, and a string is an expression. Each new set is compiled anew. */
  constants?: Record<string, number | boolean | string>;
  u32?: Record<string, number>;
  i32?: Record<string, number>;
  f32?: Record<string, number>;
  read?: Arrays;
  write?: Arrays;
  atomic?: Arrays;
  /** Each is declared as a `texture_2d_array<u32>`. */
  textures?: Record<string, GPUTextureView>;
  /** Any number, 0 included. */
  groups: number;
}

const MOST_GROUPS = 65535;
const COMPUTE_STAGE = 4;
const WORD_TEXTURE = { sampleType: 'uint', viewDimension: '2d-array' } as const;

function bindingsOf(work: Dispatch): Binding[] {
  return (['read', 'write', 'atomic'] as const).flatMap((access) =>
    Object.entries(work[access] ?? {}).map(([name, array]) => ({
      name,
      access,
      view: array instanceof View ? array : array.window(),
    })),
  );
}

/** The index of the first element of the region's first buffer. */
function baseOf(region: Region): number {
  const { packed, moved, begin, array } = region;
  const byte = packed ? begin - packed.offset : moved ? begin : pageRange(region)[0] * array.pageBytes;
  return byte / storedBytes(region.type);
}

interface Copy {
  own: Stretch;
  spare: Stretch;
  written: boolean;
}

function copiesOf({ array, begin, end, access }: Region, buffer: GPUBuffer, start: number): Copy[] {
  let next = start;
  return array.stretches(begin, end).map((own) => {
    const spare = { buffer, offset: next, size: own.size };
    next += own.size;
    return { own, spare, written: access !== 'read' };
  });
}

function preamble(work: Dispatch, bindings: Binding[], placement: Placement): string {
  const fields = [
    ...['first_group', 'groups', ...placement.regions.map(({ names }) => `${names[0]}_base`)].map(
      (name) => `${name}: u32`,
    ),
    ...(['u32', 'i32', 'f32'] as const).flatMap((type) =>
      Object.keys(work[type] ?? {}).map((name) => `${name}: ${type}`),
    ),
  ];
  if (4 * fields.length > UNIFORM_BYTES)
    throw new WeftError('internal', `${work.label} has too many parameters`);
  return [
    ...(work.enable ?? []).map((name) => `enable ${name};`),
    ...Object.entries(work.constants ?? {}).map(
      ([name, value]) => `const ${name} = ${value}${typeof value === 'number' ? 'u' : ''};`,
    ),
    `struct Params { ${fields.join(', ')} }`,
    '@group(0) @binding(0) var<uniform> params: Params;',
    'fn group_number(id: vec3u) -> u32 { return params.first_group + id.x; }',
    ...declareArrays(bindings, placement),
    ...Object.keys(work.textures ?? {}).map(
      (name, at) => `@group(0) @binding(${FIRST_TEXTURE + at}) var ${name}: texture_2d_array<u32>;`,
    ),
  ].join('\n');
}

/** Compiles each form of a kernel once, and records its runs. */
export class Dispatcher {
  readonly #device: GPUDevice;
  readonly #facts: GpuFacts;
  readonly #commands: Commands;
  readonly #memory: Memory;
  readonly #sourceNumbers = new Map<string, number>();
  readonly #pipelines = new Map<string, Pipeline>();

  constructor(device: GPUDevice, facts: GpuFacts, commands: Commands, memory: Memory) {
    this.#device = device;
    this.#facts = facts;
    this.#commands = commands;
    this.#memory = memory;
  }

  dispatch(work: Dispatch): void {
    if (work.groups === 0) return;
    const bindings = bindingsOf(work);
    const placement = place(work.label, bindings, this.#facts);
    const { regions } = placement;
    const pipeline = this.#pipeline(work, bindings, placement);
    const packs = placement.packs.map((bytes) => this.#memory.buffer(bytes));
    const temporary = [...packs];
    const copies: Copy[] = [];
    const pages = regions.flatMap((region) => {
      const { packed, moved, begin, end } = region;
      if (!packed && !moved) {
        const [first, count] = pageRange(region);
        return region.array.pages.slice(first, first + count);
      }
      const buffer = packed ? packs[packed.pack]! : this.#memory.buffer(end - begin);
      copies.push(...copiesOf(region, buffer, packed?.offset ?? 0));
      if (packed) return [];
      temporary.push(buffer);
      return [buffer];
    });
    const floats = Float32Array.from(Object.values(work.f32 ?? {}));
    const uniforms = Uint32Array.of(
      ...[0, work.groups, ...regions.map(baseOf)],
      ...Object.values(work.u32 ?? {}),
      ...Object.values(work.i32 ?? {}),
      ...new Uint32Array(floats.buffer),
    );

    for (const { own, spare } of copies) this.#commands.copy(own, spare.buffer, spare.offset);
    for (let first = 0; first < work.groups; first += MOST_GROUPS) {
      uniforms[0] = first;
      const groups = Math.min(MOST_GROUPS, work.groups - first);
      this.#commands.dispatch(
        pipeline,
        uniforms,
        [...pages, ...packs],
        Object.values(work.textures ?? {}),
        groups,
      );
    }
    for (const { own, spare, written } of copies)
      if (written) this.#commands.copy(spare, own.buffer, own.offset);
    for (const buffer of temporary) this.#commands.retire(buffer);
  }

  #pipeline(work: Dispatch, bindings: Binding[], placement: Placement): Pipeline {
    const { label, entry = 'main' } = work;
    const sources = [work.source].flat();
    const key = JSON.stringify([
      sources.map((source) => this.#numberOf(source)),
      [entry, work.enable, work.constants],
      [work.u32, work.i32, work.f32, work.textures].map((values) => Object.keys(values ?? {})),
      bindings.map(({ name, access, view }) => `${name} ${access} ${view.type}`),
      placement.regions.map((region) => [region.names, region.packed?.pack, ownBuffers(region)]),
    ]);
    const known = this.#pipelines.get(key);
    if (known) return known;

    const types = slotsOf(placement).map(({ writes }): GPUBufferBindingType =>
      writes ? 'storage' : 'read-only-storage',
    );
    const layout = this.#device.createBindGroupLayout({
      entries: [
        ...(['uniform', ...types] as const).map((type, binding) => ({ binding, buffer: { type } })),
        ...Object.keys(work.textures ?? {}).map((_, at) => ({
          binding: FIRST_TEXTURE + at,
          texture: WORD_TEXTURE,
        })),
      ].map((item) => ({ ...item, visibility: COMPUTE_STAGE })),
    });
    const code = [preamble(work, bindings, placement), ...sources].join('\n');
    const compiled = this.#device.createComputePipeline({
      label,
      layout: this.#device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: this.#device.createShaderModule({ label, code }), entryPoint: entry },
    });
    this.#pipelines.set(key, { compiled, layout });
    return { compiled, layout };
  }

  #numberOf(source: string): number {
    if (!this.#sourceNumbers.has(source)) this.#sourceNumbers.set(source, this.#sourceNumbers.size);
    return this.#sourceNumbers.get(source)!;
  }
}
