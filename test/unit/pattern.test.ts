import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { constraintsOf, linksKey } from '../../electron/analyses/mining/pattern/constraints.ts';
import { parseDraft, parsePattern, PatternError } from '../../electron/analyses/mining/pattern/parse.ts';
import { patternOfEdges, vertexName } from '../../electron/analyses/mining/pattern/pattern.ts';
import { presets } from '../../electron/analyses/mining/pattern/presets.ts';
import { printPattern } from '../../electron/analyses/mining/pattern/print.ts';
import { Symmetry } from '../../electron/analyses/mining/pattern/symmetry.ts';

const range = (length) => Array.from({ length }, (_, at) => at);
const factorial = (n) => range(n).reduce((product, at) => product * BigInt(at + 1), 1n);
const countSymmetries = (pattern, induced = false) => new Symmetry(constraintsOf(pattern, induced)).order();

function errorOf(text) {
  try {
    parsePattern(text);
  } catch (error) {
    return error;
  }
}

describe('the text form', () => {
  it.each([
    ['triangle', 'a-b, b-c, c-a'],
    [' Star-4 ', 'a-b, a-c, a-d'],
    ['a-b-c-a', 'a-b, b-c, c-a'],
    ['a:X - b:* ;\n b -> c:"two words",\n', 'a:X-b, b->c:"two words"'],
    ['a<-b', 'a, b, b->a'],
    ['a<->b', 'a->b, b->a'],
    ['a-[works at]->b, a!-[3.5]-b', 'a-["works at"]->b, a!-[3.5]-b'],
    ['x-y, y-z, x!->z, z:Zoë', 'x-y, y-z:Zoë, x!->z'],
    ['path - 3', 'path - 3'],
    ['4-cycle', 'a-b, b-c, c-d, d-a'],
    ['4 - cycle', '4 - cycle'],
    ['person - house', 'person - house'],
    ['user-item', 'user-item'],
    ['1-2-3', '1-2, 2-3'],
  ])('reads %j', (text, printed) => expect(printPattern(parsePattern(text))).toBe(printed));

  it('reads every preset', () => {
    for (const { text } of presets) expect(parsePattern(text).edges.length).toBeGreaterThan(1);
  });

  it.each([
    ['a-b, b-', /Expected the name of a vertex, but the pattern ends/, 7],
    ['a-b b-c', /Expected a comma.*found "b"/, 4],
    ['a=b', /found "="/, 1],
    ['a-[x-b', /Expected \]/, 6],
    ['a:"X-b', /never closed/, 2],
    ['a:-b', /Expected a label/, 2],
    ['a-b, c-d', /not connected: no path joins c to a/, 5],
    ['a-b, b!-c', /absent edges do not count/, 8],
    ['a-b, b-b', /joins b to itself/, 5],
    ['a-b, b!-a', /both present and absent/, 5],
    ['a-[x]-b, a!->b, b!-[x]->a', /both present and absent/, 16],
    ['a:X-b, a:Y-c', /both the label "X" and the label "Y"/, 7],
    ['a-b-c-d-e-f-g-h-i', /9 vertices, and the limit is 8/, 16],
    ['clique-9', /limit is 8.*cliques analysis/, 0],
    ['path-99999999999', /limit is 8/, 0],
    ['cycle-2', /at least 3/, 0],
    ['cycle-K', /in place of K/, 0],
    ['cliqe-4', /No pattern has this name/, 0],
    ['trinagle', /No pattern has this name/, 0],
    ['4-cliqe', /No pattern has this name/, 0],
    ['tailed-triangel', /No pattern has this name.*spaces around the hyphens/, 0],
    ['tailed-4-cycle', /No pattern has this name/, 0],
    ['bow-tie', /No pattern has this name/, 0],
    ['a', /no edge/, 0],
    ['  ', /empty/, 0],
  ])('points at the fault in %j', (text, problem, start) => {
    const error = errorOf(text);
    expect(error).toBeInstanceOf(PatternError);
    expect(error.problem).toMatch(problem);
    expect(error.span.start).toBe(start);
  });

  it('marks the cause under the text', () => {
    expect(errorOf('a-b, b-b').message).toMatch(/\(at character 6\):\n {2}a-b, b-b\n {7}\^\^\^$/);
  });

  it('allows 32 vertices with labels, and no more', () => {
    const path = (size) => range(size).map((at) => `${vertexName(at)}:X`);
    expect(parsePattern(path(32).join('-')).vertices).toHaveLength(32);
    expect(errorOf(path(33).join('-')).problem).toMatch(/33 vertices/);
  });

  it('parses back whatever it prints', () => {
    const label = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constantFrom('*', '\\"', '\n'));
    const only = { requiredKeys: [], noNullPrototype: true };
    const end = fc.nat(4);
    const marks = fc.record({ directed: fc.constant(true), absent: fc.constant(true), label }, only);
    const labels = fc.array(fc.record({ label }, only), { minLength: 5, maxLength: 6 });
    fc.assert(
      fc.property(labels, fc.array(fc.tuple(end, end, marks)), (vertices, edges) => {
        const pattern = {
          vertices: vertices.map((vertex, at) => ({ name: vertexName(at), ...vertex })),
          edges: edges.map(([from, to, rest]) => ({ from, to, ...rest })),
        };
        expect(parseDraft(printPattern(pattern))).toEqual(pattern);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('answers any text with a pattern or a PatternError', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab-><!:[]"\\*, \n1') });
    fc.assert(
      fc.property(text, (given) => [undefined, PatternError].includes(errorOf(given)?.constructor)),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('symmetries', () => {
  it.each([
    ['house', false, 2n],
    ['cycle-8', false, 16n],
    ['clique-8', false, 40320n],
    ['a:X-b', false, 1n],
    ['a->b, b->c, c->a', false, 3n],
    ['a-b, a-c, a-d, b!-c', false, 2n],
    ['a-b, a-c, a-d, b!-c', true, 6n],
    ['a-b, a-c, a-[x]-c, a-[x]-b, a-[x]-d', false, 6n],
  ])('of %s (induced: %s)', (text, induced, order) => {
    expect(countSymmetries(parsePattern(text), induced)).toBe(order);
  });

  const pairs = (size) => range(size).flatMap((b) => range(b).map((a) => [a, b]));
  const onTorus = (steps) =>
    pairs(16).filter(([a, b]) => steps.includes(`${((a >> 2) - (b >> 2)) & 3}${(a - b) & 3}`));
  const rook = onTorus(['01', '02', '03', '10', '20', '30']);
  const shrikhande = onTorus(['01', '03', '10', '30', '11', '33']);

  it.each([
    ['clique', pairs(32), factorial(32)],
    ['star', range(31).map((at) => [0, at + 1]), factorial(31)],
    ['bipartite', pairs(32).filter(([a, b]) => (a + b) % 2), 2n * factorial(16) ** 2n],
    ['hypercube', pairs(32).filter(([a, b]) => Number.isInteger(Math.log2(a ^ b))), 3840n],
    ['spider', range(30).map((at) => [at < 15 ? 0 : at - 14, at + 1]), factorial(15)],
    // These two look alike to colour refinement.
    ['pair of lookalikes', [...rook, ...shrikhande.map(([a, b]) => [a + 16, b + 16])], 1152n * 192n],
  ])('of a large %s', (_, edges, order) => expect(countSymmetries(patternOfEdges(edges))).toBe(order));

  it('gives each of the 34 graphs on 5 vertices one canonical form', () => {
    const forms = range(1024).map((bits) => {
      const edges = pairs(5).filter((_, at) => (bits >> at) & 1);
      const constraints = constraintsOf(patternOfEdges(edges, [...'xxxxx']), false);
      const order = new Symmetry(constraints).canonicalOrder();
      return order.map((a) => order.map((b) => linksKey(constraints.links[a][b]))).join();
    });
    expect(new Set(forms).size).toBe(34);
  });
});
