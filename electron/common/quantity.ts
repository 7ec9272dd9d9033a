import { formatCount } from './format.ts';

/** "1 edge", "1,200 edges". */
export function formatQuantity(count: number | bigint | string, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${String(count) === '1' ? one : many}`;
}
