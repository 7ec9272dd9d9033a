/** A file of lists as it was read, with a row for each place in a list. */
export interface ListsFile {
  /** Without its folder. */
  name: string;
  userIds: string[];
  itemIds: string[];
  users: Int32Array;
  items: Int32Array;
  /** Higher comes first in a list. */
  merits: Float64Array;
  /** What to tell the user of how it was read. */
  notices: string[];
}
