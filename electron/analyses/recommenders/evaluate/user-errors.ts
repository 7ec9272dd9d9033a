import type { HostCsr } from '../../../common/arrays.ts';
import { offsetsOf } from './entries.ts';
import type { UserFigures } from './user-figures.ts';

/** The predictions for a matrix's entries from `first` on. */
export interface PredictionPage {
  first: number;
  predicted: Float32Array;
}

/** Each user's RMSE and MAE, from the predictions for every entry of `ratings`, given in order. */
export class UserErrors {
  readonly #ratings: HostCsr;
  readonly #offsets: Float64Array;
  readonly #squared: Float64Array;
  readonly #absolute: Float64Array;
  #user = 0;

  constructor(ratings: HostCsr) {
    this.#ratings = ratings;
    this.#offsets = offsetsOf(ratings);
    this.#squared = new Float64Array(ratings.rows);
    this.#absolute = new Float64Array(ratings.rows);
  }

  add({ first, predicted }: PredictionPage): this {
    const ratings = this.#ratings.values!.read(first, predicted.length);
    for (let at = 0; at < predicted.length;) {
      while (this.#offsets[this.#user + 1]! <= first + at) this.#user++;
      const end = Math.min(this.#offsets[this.#user + 1]! - first, predicted.length);
      let squared = 0;
      let absolute = 0;
      for (; at < end; at++) {
        const error = predicted[at]! - ratings[at]!;
        squared += error * error;
        absolute += Math.abs(error);
      }
      this.#squared[this.#user]! += squared;
      this.#absolute[this.#user]! += absolute;
    }
    return this;
  }

  figures(): UserFigures {
    const offsets = this.#offsets;
    const tested = new Int32Array(this.#squared.length);
    let count = 0;
    for (let user = 0; user < tested.length; user++)
      if (offsets[user + 1]! > offsets[user]!) tested[count++] = user;
    const users = tested.slice(0, count);
    const rows = users.map((user) => offsets[user + 1]! - offsets[user]!);
    const [rmse, mae] = [new Float32Array(count), new Float32Array(count)];
    for (let at = 0; at < count; at++) {
      rmse[at] = Math.sqrt(this.#squared[users[at]!]! / rows[at]!);
      mae[at] = this.#absolute[users[at]!]! / rows[at]!;
    }
    return { users, rows, values: { rmse, mae } };
  }
}
