import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr, RowWindow } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import entriesSource from './entries.wgsl?raw';
import { perWindow, Problems, runStep, type Step } from './steps.ts';

const MARK_SPACING = 64;

export interface EntrySweep {
  label: string;
  matrix: GpuCsr;
  problems?: Problems;
  /** The floats that the step reads for each row and each entry. */
  width?: number;
}

function rowMarks(gpu: Gpu, { hostOffsets, rows, entries }: GpuCsr): GpuArray<'uint32'> {
  const marks = new Uint32Array(Math.ceil(entries / MARK_SPACING) + 1);
  for (let mark = 0, row = 0; mark < marks.length; mark++) {
    while (row < rows && hostOffsets[row + 1]! <= mark * MARK_SPACING) row++;
    marks[mark] = row;
  }
  return gpu.write(gpu.array('uint32', marks.length), marks);
}

/** The step defines `visit_entry(problem, row, entry)`, and may read `offsets(row)`. A window may cut a row. */
export async function forEachEntry(
  gpu: Gpu,
  { label, matrix, problems = new Problems(0, 1), width = 1 }: EntrySweep,
  stepOf: (window: RowWindow) => Step,
): Promise<void> {
  const marks = await matrix.derived('row marks', () => rowMarks(gpu, matrix));
  const mostRows = perWindow(gpu, Math.max(8, 4 * width));
  const launches = {
    label,
    count: matrix.entries,
    cost: problems.count * (2 * width + 12),
    most: perWindow(gpu, 4),
  };
  await gpu.inLaunches(launches, (from, to) => {
    for (let first = from, last; first < to; first = last) {
      const begin = matrix.rowOf(first);
      last = Math.min(to, matrix.hostOffsets[Math.min(matrix.rows, begin + mostRows)]!);
      const end = matrix.rowOf(last - 1) + 1;
      const { source, u32, read, ...rest } = stepOf({ begin, end, first, last });
      const step: Step = {
        ...rest,
        source: [entriesSource, ...[source].flat()],
        u32: {
          ...u32,
          first_problem: problems.first,
          first_row: begin,
          last_row: end - 1,
          first_entry: first,
          window_entries: last - first,
        },
        read: {
          ...read,
          offsets: matrix.offsets.window(begin, end).as('low'),
          row_marks: marks.window(Math.floor(first / MARK_SPACING), Math.ceil(last / MARK_SPACING) + 1),
        },
      };
      runStep(gpu, label, step, problems.count * (last - first));
    }
  });
}
