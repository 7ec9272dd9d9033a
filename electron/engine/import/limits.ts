const MiB = 2 ** 20;

/** docs/reference/import-rules.md lists these. */
export const limits = {
  fileBytes: 2 ** 40,
  lineBytes: 4 * MiB,
  columns: 4096,
  /** In a list, or in a row of a matrix. */
  lineCells: 1_000_000,
  attributes: 4096,
  nesting: 100,
  /** In DOT, `{a b} -> {c d}` joins every pair. */
  edgesOfStatement: 1_000_000,
  /** Compressed data may grow this many times, once it has passed `freeExpansionBytes`. */
  expansion: 250,
  freeExpansionBytes: 64 * MiB,
  archiveMembers: 10_000,
  /** What has to be held whole: one JSON value, a DOT file, or the shared texts of a workbook. */
  heldBytes: 256 * MiB,
  /** A header may declare this many vertices, and `declaredPerByte` more for each byte of the file. */
  declaredVertices: 1_000_000,
  declaredPerByte: 10,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / MiB} MiB`;
}
