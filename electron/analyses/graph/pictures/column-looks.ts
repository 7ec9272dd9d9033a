// A vertex column as a picture reads it.
import { formatCell, type OpenColumn } from '../../../common/conditions/columns.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import { formatCompact } from '../../../common/format.ts';
import {
  colourAmounts,
  colourLabels,
  colourPartition,
  type Colouring,
} from '../../../common/pictures/looks.ts';
import type { Session } from '../../analysis.ts';
import { openVertexColumn } from '../vertices/open-column.ts';

export interface LookColumn {
  /** An attribute of numbers that name groups is `categorical` here. */
  info: OpenColumn;
  /** Of these vertices, with NaN for none. */
  valuesAt(codes: Int32Array): Float64Array;
  format(value: number): string;
  colour(codes: Int32Array): Colouring;
}

export function lookColumn(session: Session, key: string): LookColumn {
  const { dataset } = session;
  const column = openVertexColumn(session, key);
  const attribute = dataset.record.attributes.find(
    ({ owner, name }) => owner === 'vertices' && `attribute/${name}` === key,
  );
  const info = {
    ...column,
    categorical: column.categorical || (!!attribute && isCategory(dataset, attribute)),
  };
  const { texts, categorical, runId } = info;
  const whole = new Float64Array(column.read(0, dataset.ids('vertices').length)).map((value) =>
    texts && value < 0 ? NaN : value,
  );
  const valuesAt = (codes: Int32Array): Float64Array =>
    new Float64Array(codes.length).map((_, at) => whole[codes[at]!]!);
  const format = (value: number): string =>
    texts?.get(value) ??
    (categorical
      ? String(value)
      : runId && info.type === 'number' && Math.abs(value) >= 1e4
        ? formatCompact(value)
        : formatCell(value, info));
  return {
    info,
    valuesAt,
    format,
    colour(codes) {
      if (!categorical) return colourAmounts(valuesAt(codes), format);
      return runId && !texts
        ? colourPartition(valuesAt(codes), whole)
        : colourLabels(valuesAt(codes), format);
    },
  };
}
