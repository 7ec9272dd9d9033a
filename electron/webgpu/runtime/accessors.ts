// Writes the WGSL through which a kernel reaches its arrays, so that it need not know how they are split:
//   NAME(i)  set_NAME(i, value)  has_NAME
//   add_, sub_, min_, max_, or_, and_ and exchange_NAME(i, value) → the old value   (atomic arrays)
//   compare_exchange_NAME(i, expected, value) → the old value
import type { ElementType } from './gpu-array.ts';
import { ownBuffers, type Binding, type Placement, type Region } from './placement.ts';

const ATOMICS = ['Add', 'Sub', 'Min', 'Max', 'Or', 'And', 'Exchange'];

/** What a buffer holds, and what an accessor gives. */
function typesOf(type: ElementType): { stored: string; value: string } {
  if (type === 'u8' || type === 'low') return { stored: type === 'u8' ? 'u32' : 'vec2u', value: 'u32' };
  return { stored: type, value: type };
}

export function storedBytes(type: ElementType): number {
  return 4 * Number(typesOf(type).stored.match(/^vec(\d)/)?.[1] ?? 1);
}

/** The region's buffers in the shader. */
function buffersOf(region: Region): string[] {
  if (region.packed) return [`pack${region.packed.pack}`];
  return Array.from({ length: ownBuffers(region) }, (_, page) => `${region.names[0]}_page${page}`);
}

/** The body of an accessor, given the statement that it runs on the element. */
function reach(region: Region, statement: (element: string) => string): string {
  const { type, array, names } = region;
  const buffers = buffersOf(region);
  const at = `let at = ${type === 'u8' ? '(i >> 2u)' : 'i'} - params.${names[0]}_base;`;
  if (region.packed) {
    const count = storedBytes(type) / 4;
    const words = Array.from({ length: count }, (_, word) => `${buffers[0]}[at * ${count}u + ${word}u]`);
    const bits = count === 1 ? words[0] : `vec${count}u(${words.join(', ')})`;
    return `${at} ${statement(`bitcast<${typesOf(type).stored}>(${bits})`)}`;
  }
  const perPage = array.pageBytes / storedBytes(type);
  const branches = buffers.map((buffer, page) => {
    const test = page + 1 < buffers.length ? `if (at < ${(page + 1) * perPage}u) ` : '';
    return `${test}{ ${statement(`${buffer}[at - ${page * perPage}u]`)} }`;
  });
  return `${at} ${branches.join(' else ')}`;
}

function accessorsOf({ name, view: { type }, access }: Binding, region: Region | undefined): string[] {
  const { value } = typesOf(type);
  const atomic = region?.access === 'atomic';
  const giving = (signature: string, result: (element: string) => string): string =>
    `fn ${signature} -> ${value} { ${region ? reach(region, (at) => `return ${result(at)};`) : `return ${value}();`} }`;
  const load = (element: string): string => {
    if (type === 'u8') return `extractBits(${element}, (i & 3u) * 8u, 8u)`;
    if (type === 'low') return `${element}.x`;
    return atomic ? `atomicLoad(&${element})` : element;
  };
  const store = (element: string): string => (atomic ? `atomicStore(&${element}, v);` : `${element} = v;`);

  const lines = [`const has_${name} = ${region !== undefined};`, giving(`${name}(i: u32)`, load)];
  if (access !== 'read')
    lines.push(`fn set_${name}(i: u32, v: ${value}) { ${region ? reach(region, store) : ''} }`);
  if (access !== 'atomic') return lines;
  for (const verb of ATOMICS)
    lines.push(
      giving(`${verb.toLowerCase()}_${name}(i: u32, v: ${value})`, (at) => `atomic${verb}(&${at}, v)`),
    );
  const exchange = (element: string): string =>
    `var r = atomicCompareExchangeWeak(&${element}, expected, v); ` +
    `while (!r.exchanged && r.old_value == expected) { r = atomicCompareExchangeWeak(&${element}, expected, v); } ` +
    'return r.old_value;';
  const body = region ? reach(region, exchange) : `return ${value}();`;
  return [
    ...lines,
    `fn compare_exchange_${name}(i: u32, expected: ${value}, v: ${value}) -> ${value} { ${body} }`,
  ];
}

/** The storage buffers in order of binding: the regions' pages, then the packs. */
export function slotsOf({ regions, packs }: Placement): { name: string; element: string; writes: boolean }[] {
  const own = regions.flatMap((region) => {
    const { stored } = typesOf(region.type);
    const element = region.access === 'atomic' ? `atomic<${stored}>` : stored;
    return region.packed
      ? []
      : buffersOf(region).map((name) => ({ name, element, writes: region.access !== 'read' }));
  });
  return [...own, ...packs.map((_, pack) => ({ name: `pack${pack}`, element: 'u32', writes: false }))];
}

export function declareArrays(bindings: Binding[], placement: Placement): string[] {
  const regionOf = (name: string): Region | undefined =>
    placement.regions.find(({ names }) => names.includes(name));
  return [
    ...slotsOf(placement).map(
      ({ name, element, writes }, at) =>
        `@group(0) @binding(${at + 1}) var<storage, ${writes ? 'read_write' : 'read'}> ${name}: array<${element}>;`,
    ),
    ...bindings.flatMap((binding) => accessorsOf(binding, regionOf(binding.name))),
  ];
}
