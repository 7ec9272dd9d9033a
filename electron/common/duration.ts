const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

/** The seconds in "90", "90s", "1.5m", "2h" or "7d". Undefined for any other text. */
export function readDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^\s*(\d+\.?\d*|\.\d+)\s*([smhd]?)\s*$/.exec(text) ?? [];
  return amount === undefined ? undefined : Number(amount) * SECONDS[unit]!;
}
