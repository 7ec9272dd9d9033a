import type { HostCsr } from '../../../common/arrays.ts';
import type { RatingsViews } from '../split/views.ts';
import { offsetsOf } from './entries.ts';
import type { UserFigures } from './user-figures.ts';

/** The predictions for a matrix's entries from `first` on. The next page may overwrite them. */
export interface PredictionPage {
  first: number;
  predicted: Float32Array;
}

/** Each user's RMSE and MAE, from the predictions for every entry of `ratings`. */
export class UserErrors {
  readonly #views: RatingsViews;
  readonly #sums: { ratings: HostCsr; squared: Float64Array; absolute: Float64Array };

  constructor(views: RatingsViews, ratings: HostCsr) {
    this.#views = views;
    this.#sums = {
      ratings,
      squared: new Float64Array(ratings.rows),
      absolute: new Float64Array(ratings.rows),
    };
  }

  add(page: PredictionPage): void {
    this.#views.addUserErrors({ ...this.#sums, ...page });
  }

  figures(): UserFigures {
    const { ratings, squared, absolute } = this.#sums;
    const offsets = offsetsOf(ratings);
    const [users, rows] = [new Int32Array(ratings.rows), new Int32Array(ratings.rows)];
    const [rmse, mae] = [new Float32Array(ratings.rows), new Float32Array(ratings.rows)];
    let count = 0;
    for (let user = 0; user < users.length; user++) {
      const length = offsets[user + 1]! - offsets[user]!;
      if (length === 0) continue;
      users[count] = user;
      rows[count] = length;
      rmse[count] = Math.sqrt(squared[user]! / length);
      mae[count++] = absolute[user]! / length;
    }
    const values = { rmse: rmse.subarray(0, count), mae: mae.subarray(0, count) };
    return { users: users.subarray(0, count), rows: rows.subarray(0, count), values };
  }
}
