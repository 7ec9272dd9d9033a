import { formatMetric, numberOf, type Metric } from '../../../electron/analyses/experiments/metrics.ts';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { isNumeric } from '../../../electron/analyses/experiments/axis.ts';
import { parametersOf } from '../../../electron/analyses/experiments/comparison.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import type { Column } from '../../components/PagedTable.vue';
import { parameterText } from '../../describe-run.ts';

export interface SortedColumn<Row> extends Column<Row> {
  /** Also the name of the slot that draws its cells. */
  id: string;
  /** What to sort by. Without it, the column cannot be sorted. */
  key?(row: Row): number | string | undefined;
  highestFirst?: boolean;
}

export function parameterColumn<Row>(
  descriptor: Descriptor,
  field: Field,
  runOf: (row: Row) => RunRecord,
): SortedColumn<Row> {
  const valueOf = (row: Row): unknown => parametersOf(descriptor, runOf(row)).get(field.name);
  return {
    id: `parameter-${field.name}`,
    title: field.title,
    numeric: isNumeric(field),
    text: (row) => parameterText(field, valueOf(row)),
    key(row) {
      const value = valueOf(row);
      return typeof value === 'number' || value === undefined ? value : parameterText(field, value);
    },
  };
}

export function resultColumn(shown: Metric): SortedColumn<RunRecord> {
  return {
    id: shown.key,
    title: shown.title,
    numeric: true,
    highestFirst: shown.better !== 'lower',
    text: (run) => formatMetric(shown, shown.of(run)),
    key: (run) => numberOf(shown, run),
  };
}
