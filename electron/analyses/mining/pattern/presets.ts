import { patternOfEdges, type Pattern } from './pattern.ts';

type Edges = [number, number][];

function sequence<T>(length: number, item: (at: number) => T): T[] {
  return Array.from({ length }, (_, at) => item(at));
}

const shapes = new Map([
  ['triangle', '01 12 20'],
  ['diamond', '01 12 20 13 32'],
  ['tailed-triangle', '01 12 20 23'],
  ['house', '01 12 23 30 04 14'],
]);

/** Shapes of any size, named as in `cycle-5`, where the number counts all the vertices. */
export const presetFamilies = new Map<string, { least: number; edges(size: number): Edges }>([
  ['clique', { least: 2, edges: (size) => sequence(size, (b): Edges => sequence(b, (a) => [a, b])).flat() }],
  ['cycle', { least: 3, edges: (size) => sequence(size, (at) => [at, (at + 1) % size]) }],
  ['path', { least: 2, edges: (size) => sequence(size - 1, (at) => [at, at + 1]) }],
  ['star', { least: 2, edges: (size) => sequence(size - 1, (at) => [0, at + 1]) }],
]);

export const presetNames = [...shapes.keys(), ...[...presetFamilies.keys()].map((name) => `${name}-K`)];

export function namedShape(name: string): Pattern | undefined {
  const pairs = shapes.get(name)?.split(' ');
  return pairs && patternOfEdges(pairs.map((pair) => [...pair].map(Number)));
}

/** What a gallery offers. Each `text` is a pattern. */
export const presets: readonly { title: string; text: string }[] = [
  { title: 'Triangle', text: 'triangle' },
  { title: 'Wedge', text: 'path-3' },
  { title: '4-path', text: 'path-4' },
  { title: '4-star', text: 'star-4' },
  { title: '4-cycle', text: 'cycle-4' },
  { title: 'Tailed triangle', text: 'tailed-triangle' },
  { title: 'Diamond', text: 'diamond' },
  { title: '4-clique', text: 'clique-4' },
  { title: '5-cycle', text: 'cycle-5' },
  { title: 'House', text: 'house' },
  { title: 'Bow tie', text: 'a-b, b-c, c-a, a-d, d-e, e-a' },
  { title: '5-clique', text: 'clique-5' },
  { title: 'Open wedge', text: 'a-b, b-c, a!-c' },
  { title: 'Mutual pair', text: 'a->b, b->a' },
  { title: 'Feed-forward loop', text: 'a->b, b->c, a->c' },
  { title: 'Directed 3-cycle', text: 'a->b, b->c, c->a' },
];

/** "4-cycles" for "cycle-4". Undefined for a pattern that has no name. */
export function pluralName(pattern: string): string | undefined {
  const text = pattern.trim();
  const [, family = '', size] = /^(\w+)-(\d+)$/.exec(text) ?? [];
  const name =
    presets.find((preset) => preset.text === text)?.title ??
    (presetFamilies.has(family) && `${size}-${family}`);
  return name ? `${name}s` : undefined;
}
