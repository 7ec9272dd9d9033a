import type { Arithmetic, FactorModel, FactorSide, SolverSettings } from '../../../common/backend/als-ops.ts';
import type { Backend } from '../../../common/backend/backend.ts';
import type { DeviceArray, DeviceCsr } from '../../../common/backend/handles.ts';
import type { TrainingMatrix } from './training-matrix.ts';

/** A half step is cut into slices of about this long, only so that it can report progress. */
const SLICE_MS = 500;
/** Entries × factors in the first slice, before any speed is known. */
const FIRST_SLICE_WORK = 2 ** 30;

/** Solves a model's users and items in turn. */
export class Alternation {
  /** The lowest precision used so far. */
  arithmetic: Arithmetic = 'float32';
  readonly #backend: Backend;
  readonly #matrix: TrainingMatrix;
  readonly #settings: SolverSettings;
  readonly #gram: DeviceArray<'float32'> | undefined;
  #sliceWork = FIRST_SLICE_WORK;

  /** Scratch for factors × factors, as `gram`, makes the problem implicit. */
  constructor(
    backend: Backend,
    matrix: TrainingMatrix,
    settings: SolverSettings,
    gram?: DeviceArray<'float32'>,
  ) {
    this.#backend = backend;
    this.#matrix = matrix;
    this.#settings = settings;
    this.#gram = gram;
  }

  async iterate(model: FactorModel, report: (fraction: number) => void = () => {}): Promise<void> {
    await this.#solve(model, this.#matrix.byUser, model.users, model.items, (done) => report(done / 2));
    await this.#solve(model, this.#matrix.byItem, model.items, model.users, (done) => report((1 + done) / 2));
  }

  async #solve(
    model: FactorModel,
    matrix: DeviceCsr,
    solved: FactorSide,
    fixed: FactorSide,
    report: (fraction: number) => void,
  ): Promise<void> {
    const { factors } = model;
    const gram = this.#gram;
    if (gram) await this.#backend.gram({ table: fixed.factors, factors, result: gram });
    const problem = { ...this.#settings, matrix, factors, fixed, solved, gram };
    const solve = async (part: object): Promise<void> => {
      const used = await this.#backend.solveRows({
        ...problem,
        mean: fixed.biases ? model.mean : 0,
        ...part,
      });
      if (used === 'float16') this.arithmetic = used;
    };
    if (matrix.blocked) return solve({ onProgress: report }).then(() => report(1));
    const rowWork = (matrix.entries / matrix.rows + factors) * (factors + 1);
    for (let begin = 0; begin < matrix.rows;) {
      const end = Math.min(begin + Math.ceil(this.#sliceWork / rowWork), matrix.rows);
      const began = performance.now();
      await solve({ begin, end });
      const fitting = ((end - begin) * rowWork * SLICE_MS) / Math.max(performance.now() - began, 0.01);
      // A short last slice is mostly overhead, and says little about the speed.
      this.#sliceWork = end < matrix.rows ? fitting : Math.max(fitting, this.#sliceWork);
      begin = end;
      report(end / matrix.rows);
    }
  }
}
