// Numbers as the user reads them, the same in every locale.
const whole = new Intl.NumberFormat('en-US');
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const MOST_PLACES = 20;

/** Exact, also for a decimal string past 2^53. */
export function formatCount(count: number | bigint | string): string {
  return whole.format(typeof count === 'string' ? BigInt(count) : count);
}

export function totalCount(counts: string[]): string {
  return String(counts.reduce((sum, count) => sum + BigInt(count), 0n));
}

/** "1 edge", "1,200 edges". */
export function formatQuantity(count: number | bigint | string, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${String(count) === '1' ? one : many}`;
}

/** "1.6M", or "2.0e+21" past the trillions. */
export function formatCompact(value: number): string {
  return Math.abs(value) < 1e15 ? compact.format(value) : value.toExponential(1).replace('.0e', 'e');
}

/** A dash stands for a value that is missing. */
export function formatDecimal(value: unknown, digits = 4): string {
  return typeof value === 'number' ? value.toFixed(digits) : '–';
}

/** A sum of money or the like: grouped, and to two places unless it is whole. */
export function formatAmount(amount: number): string {
  if (Math.abs(amount) < 1) return formatScore(amount);
  const places = Number.isInteger(amount) ? 0 : 2;
  return amount.toLocaleString('en-US', { minimumFractionDigits: places, maximumFractionDigits: places });
}

/** For a column of amounts: grouped, and all to as many places as the longest has, so that none is rounded. */
export function amountsAlike(amounts: number[]): (amount: number) => string {
  const placesOf = (amount: number): number => {
    const [digits, power] = amount.toExponential().split('e');
    return (digits!.split('.')[1]?.length ?? 0) - Number(power ?? 0);
  };
  const most = Math.max(0, ...amounts.map(placesOf));
  if (most > MOST_PLACES) return String;
  const places = most === 1 ? 2 : most;
  return new Intl.NumberFormat('en-US', { minimumFractionDigits: places, maximumFractionDigits: places })
    .format;
}

export function formatPercent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** The parts that apply, as a list: "4-cycles, induced". */
export function phrase(...parts: unknown[]): string {
  return parts.filter(Boolean).join(', ');
}

export function formatSeconds(seconds: number): string {
  if (seconds < 0.001) return '< 1 ms';
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const rounded = Math.round(seconds);
  if (rounded < 60) return `${rounded} s`;
  if (rounded < 3600) return `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
  return `${formatCount(Math.floor(rounded / 3600))} h ${Math.floor((rounded % 3600) / 60)} min`;
}

/** Ends a message with a full stop, unless it has its own ending. */
export function asSentence(message: string): string {
  return /[.?!]$/.test(message) ? message : `${message}.`;
}

export function formatBytes(bytes: number): string {
  if (bytes === 1) return '1 byte';
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** Four significant digits, or all those before the point. */
export function formatScore(value: number): string {
  if (value === 0) return '0';
  if (Math.abs(value) >= 1000 && Math.abs(value) < 1e15) return formatCount(Math.round(value));
  return Math.abs(value) < 1e-4 ? value.toExponential(3) : value.toPrecision(4);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
