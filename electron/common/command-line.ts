// How parameters are spelt on the command line, for the `weft` command and for "Copy as command" alike.

/** "cgSteps" gives "--cg-steps". */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The words that give an option this value. */
export function flagWords(key: string, value: unknown): string[] {
  const flag = flagOf(key);
  if (typeof value === 'boolean') return [value ? flag : flag.replace('--', '--no-')];
  if (value === null) return [flag, 'none'];
  if (key === 'where') return (value as string[]).flatMap((condition) => [flag, condition]);
  const isPlainList =
    Array.isArray(value) && value.every((item) => typeof item === 'number' || /^\w+$/.test(item));
  if (isPlainList) return [flag, value.join(',')];
  return [flag, typeof value === 'object' ? JSON.stringify(value) : String(value)];
}

/** For a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
