/** Without case or accents, so that "bjork" finds "Björk". */
export function folded(text: string): string {
  const lower = text.toLowerCase();
  return /^[ -~]*$/.test(lower) ? lower : lower.normalize('NFKD').replace(/\p{M}/gu, '');
}

function wordsOf(text: string): string[] {
  return folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Which of a search's finds the text names, or −1: by its whole id or name, or else by whole words of its name.
 * A part of an id names nothing, since user 10 is not nearly user 1, and a bare number is taken for an id.
 */
export function positionNamed(text: string, found: readonly { id: string; name: string }[]): number {
  const typed = text.trim();
  const words = /\p{L}/u.test(typed) ? wordsOf(typed) : [];
  const tests: ((one: (typeof found)[number]) => boolean)[] = [
    ({ id }) => id === typed,
    ({ name }) => name === typed,
    ({ id, name }) => [id, name].map(folded).includes(folded(typed)),
    ({ id, name }) => name !== id && words.length > 0 && words.every((word) => wordsOf(name).includes(word)),
  ];
  return tests.map((test) => found.findIndex(test)).find((at) => at >= 0) ?? -1;
}
