// A sparse matrix from SciPy's save_npz. As in SciPy, its rows and columns are numbered from 0.
import { InputError } from '../../../common/errors.ts';
import type { GraphFormat } from '../format.ts';
import { NumpyStream } from '../source/numpy-stream.ts';
import type { Source } from '../source/source.ts';
import { declaredCount, kindOfMatrix } from './graph-sink.ts';

const BATCH = 1 << 16;

function damaged({ name }: Source, problem: string): InputError {
  return new InputError(
    `${name} is not a sound sparse matrix: ${problem}. Save it again with scipy.sparse.save_npz.`,
  );
}

/** Opens the arrays that `body` asks for, and closes them after it. */
async function withArrays<T>(
  source: Source,
  body: (open: (name: string) => Promise<NumpyStream>) => Promise<T>,
): Promise<T> {
  const streams: NumpyStream[] = [];
  try {
    return await body(async (name) => {
      const bytes = source.archive?.get(`${name}.npy`);
      if (!bytes)
        throw new InputError(
          `${source.name} is not one sparse matrix: it has no array "${name}". Save the matrix with scipy.sparse.save_npz.`,
        );
      const stream = new NumpyStream(`${source.name}: the array "${name}"`, bytes.chunks());
      streams.push(stream);
      return stream.open();
    });
  } finally {
    for (const stream of streams) await stream.close();
  }
}

function shapeOf(source: Source): Promise<[number, number]> {
  return withArrays(source, async (open) => {
    const shape = await open('shape');
    if (shape.length !== 2) throw damaged(source, 'it does not have two dimensions');
    const [rows, columns] = await shape.take(2);
    return [declaredCount(source, String(rows)), declaredCount(source, String(columns))];
  });
}

/** Turns the offsets of a compressed matrix into the row, or the column, of each entry in turn. */
async function expanded(
  source: Source,
  pointers: NumpyStream,
  count: number,
  entries: number,
): Promise<Pick<NumpyStream, 'take'>> {
  const offsets = pointers.length === count + 1 ? await pointers.take(count + 1) : new Float64Array();
  if (
    offsets[0] !== 0 ||
    offsets[count] !== entries ||
    offsets.some((offset, at) => !(offset >= (offsets[at - 1] ?? 0)))
  )
    throw damaged(source, 'its offsets do not fit its shape and its entries');
  let [major, entry] = [0, 0];
  return {
    take: async (length) =>
      new Float64Array(length).map(() => {
        while (offsets[major + 1]! <= entry) major++;
        entry++;
        return major;
      }),
  };
}

export const npz: GraphFormat = {
  name: 'npz',
  title: 'SciPy sparse matrix',
  recognises: (_, { archive }) => archive !== undefined,
  kindOf: async (source, wanted) => kindOfMatrix(source, ...(await shapeOf(source)), wanted),

  read: (source, sink) =>
    withArrays(source, async (open) => {
      const layout = await (await open('format')).text();
      if (!['csr', 'csc', 'coo'].includes(layout))
        throw new InputError(
          `${source.name} is not in the layout csr, csc or coo. Convert it with .tocsr() before saving it.`,
        );
      const [rows, columns] = await shapeOf(source);
      const data = await open('data');
      const indices = async (name: string): Promise<NumpyStream> => {
        const stream = await open(name);
        if (stream.length !== data.length) throw damaged(source, 'its arrays differ in length');
        return stream;
      };
      const sides =
        layout === 'coo'
          ? [await indices('row'), await indices('col')]
          : [
              await expanded(source, await open('indptr'), layout === 'csr' ? rows : columns, data.length),
              await indices('indices'),
            ];
      if (layout === 'csc') sides.reverse();

      source.report.note('the report numbers its entries, not its lines.');
      sink.numberedIds(rows, 0, 0);
      if (sink.kind === 'ratings') sink.numberedIds(columns, 1, 0);
      for (let start = 0; start < data.length; start += BATCH) {
        const length = Math.min(BATCH, data.length - start);
        const places = async (side: number, end: number): Promise<Int32Array> => {
          const numbers = await sides[side]!.take(length);
          if (numbers.some((number) => !(number >= 0 && number < end)))
            throw damaged(source, 'an entry lies outside its shape');
          return new Int32Array(numbers);
        };
        const [from, to] = [await places(0, rows), await places(1, columns)];
        sink.entries({ from, to, value: await data.take(length), firstLine: start + 1 });
        source.advance((start + length) / data.length);
      }
    }),
};
