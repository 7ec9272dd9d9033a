import type { HostArray } from '../../../common/arrays.ts';
import type { FactorModel } from '../../../common/backend/als-ops.ts';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import type { Dataset, Domain } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import type { Session } from '../../analysis.ts';
import { allocateModel, type ModelShape } from '../factors/model-arrays.ts';
import type { Ancestor, RatingsSplit, SplitChoice } from '../split/views.ts';

export const START_SCALE = 0.2;
const PAGE_FLOATS = 1 << 20;

export interface StartChoice {
  seed: number;
  startFrom?: string;
  startFactors?: string;
}

/** Overwrites the rows that the earlier run trained. Its others are zeros, which alternation may never leave. */
async function takeRows(
  session: Session,
  earlier: Dataset,
  domain: Domain,
  counts: Int32Array,
  source: HostArray<'float32'>,
  target: DeviceArray<'float32'>,
): Promise<void> {
  const ids = session.dataset.ids(domain);
  const width = target.length / ids.length;
  const pageRows = Math.ceil(PAGE_FLOATS / width);
  for (let first = 0; first < ids.length; first += pageRows) {
    session.cancel.throwIfCancelled();
    const rows = Math.min(pageRows, ids.length - first);
    const page = await session.backend.read(target, first * width, rows * width);
    if (earlier.record.id === session.dataset.record.id) {
      const theirs = source.read(first * width, rows * width);
      for (let row = 0; row < rows; row++) {
        if (counts[first + row]) page.set(theirs.subarray(row * width, (row + 1) * width), row * width);
      }
    } else {
      ids.slice(first, rows).forEach((id, row) => {
        const code = earlier.ids(domain).codeOf(id);
        if (counts[code]) page.set(source.read(code * width, width), row * width);
      });
    }
    await session.backend.write(target, first * width, page);
  }
}

async function startFromRun(session: Session, model: FactorModel, runId: string): Promise<void> {
  if (!session.has(runId)) throw new InputError('The run to start from is no longer in the project.');
  const { record, arrays } = session.openRun(runId);
  if (record.status !== 'done') throw new InputError(`${record.name} has no finished model to start from.`);
  if (!arrays.has('item-factors')) throw new InputError(`${record.name} has no factors to start from.`);
  const factors = arrays.open('item-factors', 'float32').length / arrays.open('item-counts', 'int32').length;
  if (factors !== model.factors)
    throw new InputError(`${record.name} has ${factors} factors, and this run asks for ${model.factors}.`);
  const earlier = session.openDataset(record.datasetId);
  for (const [name, domain] of [
    ['user', 'users'],
    ['item', 'items'],
  ] as const) {
    const counts = arrays.open(`${name}-counts`, 'int32').read();
    for (const part of ['factors', 'biases'] as const) {
      const target = model[domain][part];
      if (target && arrays.has(`${name}-${part}`))
        await takeRows(session, earlier, domain, counts, arrays.open(`${name}-${part}`, 'float32'), target);
    }
  }
}

async function startFromFile(session: Session, model: FactorModel, file: string): Promise<void> {
  const { shape, values } = session.readArrayFile(file);
  const wanted = `${model.items.rows} × ${model.factors}`;
  if (shape.join(' × ') !== wanted)
    throw new InputError(
      `The starting factors are ${shape.join(' × ')}, and must be ${wanted} (items × factors).`,
    );
  if (!values.every(Number.isFinite)) throw new InputError('The starting factors must all be finite.');
  await session.backend.write(model.items.factors, 0, values);
}

/** Random item factors and all else 0, unless a start is given. */
export async function startModel(
  session: Session,
  split: RatingsSplit,
  shape: ModelShape,
  choice: StartChoice,
): Promise<FactorModel> {
  const { backend, scope } = session;
  if (choice.startFrom && choice.startFactors)
    throw new InputError('Start from a run or from a file of factors, not both.');
  const model = await allocateModel(backend, scope, shape);
  backend.release(model.items.factors);
  model.items.factors = scope.own(
    await backend.upload(session.views.randomItemFactors(split, shape.factors, START_SCALE, choice.seed)),
  );
  if (choice.startFrom) await startFromRun(session, model, choice.startFrom);
  if (choice.startFactors) await startFromFile(session, model, choice.startFactors);
  return model;
}

/** The run started from, the one that it started from, and so on while the project still has them. */
export function ancestorsOf(session: Session, { startFrom }: StartChoice): Ancestor[] {
  const ancestors = new Map<string, Ancestor>();
  for (let id = startFrom; id !== undefined && session.has(id) && !ancestors.has(id);) {
    const { datasetId, parameters } = session.openRun(id).record;
    const choice = parameters as SplitChoice & Pick<StartChoice, 'startFrom'>;
    ancestors.set(id, { dataset: session.openDataset(datasetId), choice });
    id = choice.startFrom;
  }
  return [...ancestors.values()];
}
