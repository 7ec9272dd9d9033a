import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { positionNamed } from '../../electron/common/search-text.ts';
import { readTypedFigure, readTypedNumber } from '../../electron/common/typed-number.ts';
import { typedNumbers } from '../../renderer/features/sweep/draft.ts';

describe('a typed number', () => {
  it.each([
    ['3,5', {}, 3.5],
    [' −0,125 ', {}, -0.125],
    [',5', {}, 0.5],
    ['1234,567', {}, 1234.567],
    ['1,234.5', {}, 1234.5],
    ['1,234,567', {}, 1234567],
    ['1,5e3', {}, 1500],
    ['1,000', { isWhole: true }, 1000],
    ['3,500', { max: 5 }, 3.5],
  ])('reads "%s" within %j as %d', (text, limits, value) =>
    expect(readTypedNumber(text, limits).value).toBe(value),
  );

  it.each([
    ['3,500', {}, 'Type 3500 or 3.500: "3,500" could be either.'],
    ['3,5', { isWhole: true }, 'Type a whole number.'],
    ['2,000', { isWhole: true, min: 1, max: 1000 }, 'Type a whole number from 1 to 1000.'],
    ['0', { min: 1 }, 'Type a number, 1 or more.'],
    ...['3 5', '3x', '1,2,3', '1.234,5', '0x10', '1e999', '-', ''].map((text) => [
      text,
      {},
      'Type a number.',
    ]),
  ])('refuses "%s" within %j', (text, limits, problem) =>
    expect(readTypedNumber(text, limits)).toEqual({ problem }),
  );

  it('is read as it was meant or not at all, with either decimal mark', () =>
    fc.assert(
      fc.property(fc.integer(), fc.nat(6), fc.constantFrom('en-US', 'de-DE'), (digits, places, locale) => {
        const meant = digits / 10 ** places;
        const options = { maximumFractionDigits: places, useGrouping: locale === 'en-US' };
        const { value, problem } = readTypedNumber(meant.toLocaleString(locale, options));
        if (problem) expect(problem).toContain('could be either');
        else expect(value).toBe(meant);
      }),
      { seed: 1, numRuns: 2000 },
    ));

  it('takes a count as a table shows it, and keeps the digits of a score', () => {
    expect(readTypedFigure('12,345', true).value).toBe(12345);
    expect(readTypedFigure('2,5', true).value).toBe(2.5);
    expect(readTypedFigure('0,01000', false).spelt).toBe('0.01000');
  });

  it.each([
    ['0,5', false, [0.5]],
    ['0,1, 0,5; 3,5', false, [0.1, 0.5, 3.5]],
    ['0.5,2', false, [0.5, 2]],
    ['1,10,100', false, [1, 10, 100]],
    ['3, 5,', false, [3, 5]],
    ['3,5', false, ['3,5']],
    ['8,16', true, [8, 16]],
    ['64,128', true, [64, 128]],
    ['500, 1,000', true, [500, 1000]],
  ])('in a sweep’s list "%s" (whole: %s) gives %j', (text, isWhole, values) =>
    expect(typedNumbers(text, isWhole)).toEqual(values),
  );
});

it('a search’s text names only a whole id, a whole name, or whole words of a name', () => {
  const found = [
    ...['10', 'anna', 'AB', 'ab'].map((id) => ({ id, name: id })),
    { id: 'f1', name: 'Kill Bill: Vol. 1' },
    { id: 'f2', name: 'Amélie (2001)' },
    { id: 'f3', name: '10' },
  ];
  const named = (text) => found[positionNamed(text, found)]?.id;
  expect(['1', 'ann', 'f', 'amel', '2001', ''].map(named)).toEqual(Array(6).fill(undefined));
  expect([' 10 ', 'ANNA', 'ab', 'bill kill', 'amelie'].map(named)).toEqual(['10', 'anna', 'ab', 'f1', 'f2']);
});
