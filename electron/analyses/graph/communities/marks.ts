// What sets a group apart in the vertices' attributes. A mark must be large, and beyond what chance would give in
// a group of that size even though many groups and values are tried.
import type { Session } from '../../analysis.ts';
import { isCategory } from '../../../common/datasets/categories.ts';
import type { Partition } from '../structure-views.ts';
import type { Mark } from './community.ts';

const MOST_MARKS = 3;
const LEAST_HOLDERS = 3;
/** In standard errors. */
const LEAST_SURPRISE = 4;
/** The share of a group's members that have a value, beyond the share of all vertices. */
const LEAST_EXCESS = 0.1;
/** Of a group's mean from that of all vertices, in standard deviations. */
const LEAST_SHIFT = 0.5;

/** Its strength is a difference in standard deviations, so that marks of both kinds can be ranked together. */
type Found = { mark: Mark; strength: number } | undefined;
type Marker = (members: Int32Array) => Found;

/** The finite population makes a large group's mean surer than its size alone would. */
function isSurprising(shift: number, size: number, all: number): boolean {
  return shift * Math.sqrt((size * (all - 1)) / Math.max(all - size, 1)) >= LEAST_SURPRISE;
}

function valueMarker({ dataset, views }: Session, attribute: string): Marker {
  const labels = views.labels(dataset, 'vertices', attribute);
  const codes = labels.codes.read();
  const [everywhere, here] = [new Int32Array(labels.texts.length), new Int32Array(labels.texts.length)];
  for (const code of codes) if (code >= 0) everywhere[code]!++;
  return (members) => {
    const held: number[] = [];
    for (const member of members)
      if (codes[member]! >= 0 && here[codes[member]!]!++ === 0) held.push(codes[member]!);
    let [best, bestExcess]: [Found, number] = [undefined, LEAST_EXCESS];
    for (const code of held) {
      const holders = here[code]!;
      here[code] = 0;
      const [inside, overall] = [holders / members.length, everywhere[code]! / codes.length];
      if (holders < LEAST_HOLDERS || inside - overall < bestExcess) continue;
      const strength = (inside - overall) / Math.sqrt(overall * (1 - overall));
      if (!isSurprising(strength, members.length, codes.length)) continue;
      bestExcess = inside - overall;
      best = { strength, mark: { attribute, value: labels.texts.get(code), inside, overall } };
    }
    return best;
  };
}

function amountMarker(attribute: string, values: Float64Array): Marker {
  const meanOf = (known: Float64Array): number => known.reduce((sum, value) => sum + value, 0) / known.length;
  const all = values.filter(Number.isFinite);
  const overall = meanOf(all);
  const deviation = Math.sqrt(meanOf(all.map((value) => (value - overall) ** 2)));
  return (members) => {
    const known = new Float64Array(members).map((member) => values[member]!).filter(Number.isFinite);
    const inside = meanOf(known);
    const strength = Math.abs(inside - overall) / deviation;
    const isMark =
      known.length >= LEAST_HOLDERS &&
      strength >= LEAST_SHIFT &&
      isSurprising(strength, known.length, all.length);
    return isMark ? { strength, mark: { attribute, inside, overall } } : undefined;
  };
}

/** The members of each of the first `count` groups, in order of code. */
function membersOf({ groups, sizes }: Partition, count: number): Int32Array[] {
  const members = Array.from(sizes.subarray(0, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let vertex = 0; vertex < groups.length; vertex++) {
    const group = groups[vertex]!;
    if (group < count) members[group]![filled[group]!++] = vertex;
  }
  return members;
}

/** For each of the first `count` groups, the strongest first, and at most one from each attribute. */
export function marksOf(session: Session, partition: Partition, count: number): Mark[][] {
  const { dataset } = session;
  const { attributes, nameAttributes } = dataset.record;
  const described = attributes.filter(
    ({ owner, name }) => owner === 'vertices' && name !== nameAttributes?.vertices,
  );
  const groups = described.length > 0 ? membersOf(partition, count) : [];
  const found = described.map((record) => {
    session.cancel.throwIfCancelled();
    const attribute = dataset.attribute('vertices', record.name);
    const isAmount = attribute.type === 'number' && !isCategory(dataset, record);
    return groups.map(
      isAmount ? amountMarker(record.name, attribute.values.read()) : valueMarker(session, record.name),
    );
  });
  return Array.from({ length: count }, (_, group) =>
    found
      .flatMap((ofAttribute) => ofAttribute[group] ?? [])
      .sort((one, other) => other.strength - one.strength)
      .slice(0, MOST_MARKS)
      .map(({ mark }) => mark),
  );
}
