import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { sieveOf } from '../../../electron/common/conditions/evaluate.ts';
import { parseCondition, printCondition } from '../../../electron/common/conditions/grammar.ts';
import { formatScore } from '../../../electron/common/format.ts';

function numbers(title, cells = [], more = {}, Type = Float64Array) {
  const read = (start, count) => Type.from(cells.slice(start, start + count));
  return { key: `key/${title}`, title, fullTitle: title, type: 'number', read, ...more };
}

function texts(title, cells = [], more = {}) {
  const distinct = [...new Set(cells.filter((cell) => cell !== null))];
  const table = {
    length: distinct.length,
    slice: (start, count) => distinct.slice(start, start + count),
    codeOf: (text) => distinct.indexOf(text),
  };
  const codes = cells.map((cell) => distinct.indexOf(cell));
  return numbers(title, codes, { type: 'text', texts: table, ...more }, Int32Array);
}

function passing(text, columns, cancel = new CancelFlag()) {
  const marks = new Uint8Array(columns[0].read(0, Infinity).length).fill(1);
  sieveOf([parseCondition(text, columns)], (column) => column, cancel)(marks, 0);
  return [...marks.keys()].filter((row) => marks[row]);
}

const rowsWhere = (cells, test) => [...cells.keys()].filter((row) => test(cells[row], row));
const orders = { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b };
const signs = { ...orders, '=': (a, b) => a === b, '!=': (a, b) => a < b || a > b };
const sign = fc.constantFrom(...Object.keys(signs));
const seeded = { seed: 1, numRuns: 400 };

it('reads back whatever it prints, however awkward the names and the values', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'a1 ."\\|[]<>=~!*#\n', ' is missing'), maxLength: 5 });
  const test = fc.constantFrom(...Object.keys(signs), '~', 'is missing', 'is present');
  const property = fc.property(
    awkward,
    awkward,
    fc.boolean(),
    test,
    fc.array(awkward, { minLength: 1, maxLength: 3 }),
    fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    (left, right, isText, test, words, figures, isPair) => {
      fc.pre(isText ? !(test in orders) : test !== '~');
      const [column, second] = [`${left}x${right}`, `${right}y${left}`].map((title) =>
        (isText ? texts : numbers)(title),
      );
      const other =
        isPair && test in signs ? { column: second, factor: isText ? 1 : figures[0] + 0 } : undefined;
      const count = other || test.startsWith('is') ? 0 : ['=', '!='].includes(test) ? 3 : 1;
      const condition = {
        column,
        test,
        values: (isText ? words : figures.map(String)).slice(0, count),
        other,
      };
      const read = parseCondition(printCondition(condition), [column, second]);
      expect({ ...read, written: undefined }).toEqual(condition);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

describe('agrees with brute force', () => {
  const figure = fc.constantFrom(-1, 0, 0.1, 0.5, 1, 2, 3.7);
  const figures = fc.array(fc.oneof(figure, fc.constant(NaN)), { minLength: 8, maxLength: 8 });

  it('on numbers, alone, in lists and against another column', () =>
    fc.assert(
      fc.property(figures, figures, sign, figure, figure, (a, b, test, value, another) => {
        const columns = [numbers('a', a), numbers('b (x)', b), numbers('narrow', a, {}, Float32Array)];
        const expected = rowsWhere(a, (cell) => signs[test](cell, value));
        expect(passing(`a${test}${value}`, columns)).toEqual(expected);
        expect(passing(`narrow ${test} ${value}`, columns)).toEqual(expected);
        const scaled = rowsWhere(a, (cell, row) => signs[test](cell, value * b[row]));
        expect(passing(`a ${test} ${value} * b (x)`, columns)).toEqual(scaled);
        expect(passing(`A ${test} [b (x)]*${value}`, columns)).toEqual(scaled);
        const isListed = (cell) => cell === value || cell === another;
        expect(passing(`a = ${value}|${another}`, columns)).toEqual(rowsWhere(a, isListed));
        expect(passing(`a != ${value}|${another}`, columns)).toEqual(
          rowsWhere(a, (cell) => !isListed(cell) && !Number.isNaN(cell)),
        );
        expect(passing('a =', columns)).toEqual(rowsWhere(a, Number.isNaN));
      }),
      seeded,
    ));

  it('on texts and on sets of values', () => {
    const word = fc.constantFrom('7', '007', 'ab', 'AB', 'b');
    const cells = fc.array(fc.option(word), { minLength: 8, maxLength: 8 });
    fc.assert(
      fc.property(cells, cells, fc.array(word, { minLength: 1, maxLength: 2 }), (a, b, wanted) => {
        const sets = a.map((cell, row) => [cell, b[row]].filter(Boolean));
        const columns = [
          texts('a', a),
          texts('b', b),
          texts(
            'set',
            sets.map((set) => set.join('|') || null),
            { setsOf: 'item' },
          ),
        ];
        const list = wanted.join(' | ');
        expect(passing(`a = ${list}`, columns)).toEqual(rowsWhere(a, (cell) => wanted.includes(cell)));
        expect(passing(`a != ${list}`, columns)).toEqual(
          rowsWhere(a, (cell) => cell && !wanted.includes(cell)),
        );
        expect(passing(`a ~ ${wanted[0]}`, columns)).toEqual(
          rowsWhere(a, (cell) => cell?.toLowerCase().includes(wanted[0].toLowerCase())),
        );
        expect(passing('a = [b]', columns)).toEqual(rowsWhere(a, (cell, row) => cell && cell === b[row]));
        expect(passing('a != [b]', columns)).toEqual(
          rowsWhere(a, (cell, row) => cell && b[row] && cell !== b[row]),
        );
        expect(passing('a is present', columns)).toEqual(rowsWhere(a, Boolean));
        const has = (set) => set.some((one) => wanted.includes(one));
        if (!wanted.every((one) => sets.flat().includes(one)))
          return void expect(() => passing(`set != ${list}`, columns)).toThrow('No item has');
        expect(passing(`set = ${list}`, columns)).toEqual(rowsWhere(sets, has));
        expect(passing(`set != ${list}`, columns)).toEqual(rowsWhere(sets, (set) => !has(set)));
      }),
      seeded,
    );
  });

  it('on whole days, and on scores as they are shown', () => {
    const moments = fc.array(
      fc.integer({ min: 0, max: 8 }).chain((half) => fc.constantFrom(43_200 * half, 43_200 * half - 0.5)),
    );
    const scores = fc.array(fc.double({ min: 0.0998, max: 0.1002, noNaN: true }), { minLength: 1 });
    fc.assert(
      fc.property(moments, scores, sign, (times, cells, test) => {
        expect(passing(`time ${test} 1970-01-03`, [numbers('time', times, { isMoment: true })])).toEqual(
          rowsWhere(times, (time) => signs[test](Math.floor(time / 86_400), 2)),
        );
        const shown = formatScore(cells[0]);
        expect(passing(`score ${test} ${shown}`, [numbers('score', cells, { runId: 'r' })])).toEqual(
          rowsWhere(cells, (cell) => signs[test](Number(formatScore(cell)), Number(shown))),
        );
      }),
      seeded,
    );
  });
});

describe('a table with awkward names and values', () => {
  const columns = [
    numbers('Matches of a->b', [1, 2, 3, 4]),
    numbers('time', [], { isMoment: true }),
    texts('note', ['a|b', 'a', '"a"', 'town']),
    texts('town', ['x', 'a', '[x]', null]),
    texts('target.town', ['x', 'b', 'c', null], { end: 'target' }),
  ];

  it.each([
    ['matches of a->b>2', [2, 3]],
    ['"Matches of a->b" <= 1', [0]],
    ['note = a|b', [0]],
    ['note = "a" | town', [1, 3]],
    ['note = "a"', [2]],
    ['note = town', [3]],
    ['note = [town]', [1]],
    ['town = [x]', [2]],
    ['town != target.town', [1, 2]],
    ['town = "target.town"', []],
    ['note ~ a|', [0]],
  ])('reads %s', (text, rows) => expect(passing(text, columns)).toEqual(rows));

  it.each([
    ['fame > 1', /no column called "fame". There are: "Matches of a->b", "time", "note"/],
    ['note >= 1', /note holds text, so ">=" does not apply. It applies to: "Matches of a->b", "time"\./],
    ['Matches of a->b > 2 * fame', /no column called "fame"/],
    ['Matches of a->b > note', /cannot be compared/],
    ['time >= 2015', /would be seconds/],
    ['note', /not a condition/],
  ])('refuses %s', (text, message) => expect(() => passing(text, columns)).toThrow(message));

  it('stops when it is cancelled', () => {
    const cancel = new CancelFlag();
    cancel.cancel();
    expect(() => passing('note = a', columns, cancel)).toThrow(/cancel/i);
  });
});
