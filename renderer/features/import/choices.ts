export type Choice<Value> = [value: Value, label: string];

export function yesOrNo(yes: string, no: string): Choice<boolean>[] {
  return [
    [true, yes],
    [false, no],
  ];
}

/** Puts "Automatic" first, and with it what was `found` while nothing is `chosen`. */
export function withAutomatic(
  choices: Choice<unknown>[],
  chosen: unknown,
  found: unknown,
): Choice<unknown>[] {
  const guess =
    chosen === undefined &&
    found !== undefined &&
    (choices.find(([value]) => value === found)?.[1] ?? String(found));
  return [[undefined, guess ? `Automatic: ${guess}` : 'Automatic'], ...choices];
}
