// In a CSV file, text that a spreadsheet would run as a formula has an apostrophe before it, which reading takes off.

/** Spreadsheets take the full-width signs too. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;
const SIGNED_NUMBER = /^[+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export const GUARD = "'";

/** So does text that looks guarded already, or it would lose its own apostrophe when it is read. */
export function needsGuard(text: string): boolean {
  const bare = text.startsWith(GUARD) ? text.replace(/^'+/, '') : text;
  return FORMULA.test(bare) && !SIGNED_NUMBER.test(bare);
}
