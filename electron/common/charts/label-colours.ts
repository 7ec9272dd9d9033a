// A label's colour follows from its text alone, so that it is the same in the explorer, in patterns and in reports.

/** For both themes: Paul Tol's light scheme without its grey, and a violet. */
export const LABEL_COLOURS = [
  '#77aadd',
  '#ee8866',
  '#44bb99',
  '#eedd88',
  '#aa88ff',
  '#ffaabb',
  '#99ddff',
  '#aaaa00',
  '#bbcc33',
];

/** The colours are pale, so that this one ink suits them all. */
export const LABEL_INK = '#1c232b';

/** Numbered classes take the colours in order. */
function placeOf(label: string): number {
  const hash = /^\d{1,9}$/.test(label)
    ? Number(label)
    : [...label].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 1_000_003, 0);
  return hash % LABEL_COLOURS.length;
}

export function labelColour(label: string): string {
  return LABEL_COLOURS[placeOf(label)]!;
}

/**
 * For a picture in which colour alone tells labels apart. Of those that would share a colour the earliest keeps it,
 * and the others take ones that are spare, while any is.
 */
export function distinctLabelColours(labels: string[]): Map<string, string> {
  const keepers = new Map(labels.toReversed().map((label) => [labelColour(label), label]));
  const spare = LABEL_COLOURS.filter((colour) => !keepers.has(colour));
  return new Map(
    [...new Set(labels)].map((label) => {
      const own = labelColour(label);
      return [label, keepers.get(own) === label ? own : (spare.shift() ?? own)];
    }),
  );
}
