// What a model tells the search for the best: which of its settings to try, and what a try costs.

export type Settings = Record<string, unknown>;

/** The training rows of a search. */
export interface DataShape {
  /** Those with a training row. */
  users: number;
  items: number;
  entries: number;
  /** The entries of the user that a random entry belongs to. Times `entries`, it is the pairs that share a user. */
  historyLength: number;
  /** The validation rows are later than the training rows. */
  isByTime: boolean;
  includeSeen: boolean;
}

/**
 * The values of one parameter, in order, or a factor to multiply and divide it by. The search walks from where it
 * stands while the model improves. A value that a model chooses from the data is read from its result.
 */
export type Ladder<Value = unknown> = readonly Value[] | { times: number };

/** One row of the leaderboard. A model may enter several times, in forms that differ enough to blend well. */
export interface Entry<Parameters = Settings> {
  /** By default, the model's label. */
  name?: string;
  /** What the first try has in place of the defaults. */
  start?: Partial<Parameters>;
  /** Walked in this order, with the earlier ones held where they stand. A later one that is left to the data follows. */
  ladders?: { [Name in keyof Parameters]?: Ladder<Parameters[Name]> };
  /** When time is short, a first try of so few rounds is still worth making. */
  leastRounds?: number;
  /** What the winner is trained again with if there is time, such as more rounds than a try is worth. */
  final?(tried: Parameters): Partial<Parameters>;
  /** Roughly the seconds that one processor core takes. It orders the tries, and the clock corrects it. */
  work(parameters: Parameters): number;
  /** A GPU does not shorten its work. */
  isOnHost?: boolean;
}
