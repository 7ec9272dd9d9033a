import type { DeviceArray } from '../../common/backend/handles.ts';
import { ensure, refuse, type Call } from '../runtime/call.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { exclusiveScan } from '../sparse/scan.ts';
import { gather } from '../tensor/gather.ts';
import { keeping } from '../tensor/keeping.ts';
import randomSource from '../tensor/random-word.wgsl?raw';
import { forEachIndex } from '../tensor/steps.ts';
import tableSource from './relabel.wgsl?raw';
import { newStatus, readStatus, statusSource } from './status.ts';

const label = 'numbering nodes';
const markSource = 'fn visit(place: u32) { set_marks(place, u32(firsts(place) == place)); }';
const listSource =
  'fn visit(place: u32) { if (firsts(place) == place) { set_nodes(numbers(place), sequence(place)); } }';

export function relabel(gpu: Gpu, call: Call): Promise<DeviceArray<'int32'>> {
  const [known, neighbours] = [call.array('known', 'int32'), call.array('neighbours', 'int32')];
  const result = call.output('result', 'int32', neighbours.length);
  if (result === known) refuse('result', 'must not also be an input');
  const count = known.length + neighbours.length;
  ensure(count < 2 ** 31 - 1, 'A block cannot hold 2^31 nodes and edges or more');

  return gpu.withScratch(async (scratch) => {
    const sequence = scratch('int32', count);
    gpu.copy(known, sequence);
    gpu.copy(neighbours, sequence, 0, known.length);
    const table = scratch('uint32', 2 ** Math.ceil(Math.log2(1.5 * count + 1)));
    const [status, firsts, numbers] = [
      newStatus(scratch),
      scratch('uint32', count),
      scratch('uint32', count + 1),
    ];
    for (const claiming of [1, 0]) {
      await forEachIndex(gpu, { label, count, cost: 60 }, (begin, end) => ({
        source: [statusSource, randomSource, tableSource],
        u32: { claiming, known: known.length, mask: table.length - 1 },
        read: { sequence },
        write: { firsts: firsts.window(begin, end) },
        atomic: { table, status },
      }));
    }
    await forEachIndex(gpu, { label, count }, (begin, end) => ({
      source: markSource,
      read: { firsts: firsts.window(begin, end) },
      write: { marks: numbers.window(begin, end) },
    }));
    exclusiveScan(gpu, numbers);
    gpu.copy(numbers, status, count, 1, 1);
    const distinct = await readStatus(gpu, status);

    const numbered = scratch('int32', count);
    await gather(gpu, numbers, firsts, numbered);
    gpu.copy(numbered, result, known.length, 0, result.length);
    return keeping(gpu, async (kept) => {
      const nodes = kept('int32', distinct);
      await forEachIndex(gpu, { label, count }, (begin, end) => ({
        source: listSource,
        read: {
          firsts: firsts.window(begin, end),
          numbers: numbers.window(begin, end),
          sequence: sequence.window(begin, end),
        },
        write: { nodes },
      }));
      return gpu.handles.wrapArray(nodes);
    });
  });
}
