const PREFIXES = 'kmgt';

/** "2GB", "1.5 g", "512MiB" or a number of bytes. kB to TB are powers of 1000, and KiB to TiB of 1024. */
export function parseBytes(text: string): number | undefined {
  const [, digits, prefix, binary] = /^(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?$/i.exec(text.trim()) ?? [];
  const power = prefix ? PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0;
  const bytes = Math.round(Number(digits) * (binary ? 1024 : 1000) ** power);
  return bytes >= 1 && Number.isSafeInteger(bytes) ? bytes : undefined;
}

/** The shortest text that `parseBytes` reads back exactly. */
export function spellBytes(bytes: number): string {
  const spellings = [...PREFIXES.toUpperCase()].flatMap((prefix, at) => [
    `${bytes / 1000 ** (at + 1)}${prefix}B`,
    `${bytes / 1024 ** (at + 1)}${prefix}iB`,
  ]);
  return spellings.reduce(
    (best, text) =>
      text.length <= best.length && !text.startsWith('0') && parseBytes(text) === bytes ? text : best,
    `${bytes}B`,
  );
}
