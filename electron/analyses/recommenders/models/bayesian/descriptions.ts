// What is known of a user or an item beside its ratings, as sparse features: a constant, how many ratings it has, and
// its attributes. Each attribute is a group of features, which learns its own prior, so a useless one fades away.
import type { Dataset } from '../../../../common/dataset.ts';
import { allTexts } from '../../../../common/datasets/text-pages.ts';
import type { ModelSide } from '../../model.ts';
import { facetsOf } from '../../questions/attributes.ts';

/** The two features that every row has. */
export const [CONSTANT, ACTIVITY] = [0, 1];
/** A number's effect is a line through this many of its quantiles. */
const KNOTS = 8;
const LEAST_NEWCOMERS = 50;
const YEAR_IN_NAME = /\((\d{4})\)\s*$/;

type Emit = (feature: number, value: number) => void;

interface Group {
  name: string;
  size: number;
  /** Its features count from 0. */
  describe(row: number, emit: Emit): void;
}

export interface Descriptions {
  attributes: string[];
  /** Of each feature. An attribute's last one stands for a typical value, in a row without ratings that has none. */
  groups: Int32Array;
  /** The ACTIVITY of a row without ratings. */
  idleActivity: number;
  ratedRows: number;
  /** Each row's share of a mean over the least rated ones, which a row without ratings is taken to resemble. */
  newcomerShares: Float32Array;
  /** A matrix of rows × features, in which only the rows that have ratings, or only the others, have entries. */
  matrix(rated: boolean): { offsets: Int32Array; indices: Int32Array; values: Float32Array };
}

export function activityOf(ratings: number): number {
  return Math.log1p(ratings);
}

/** Most of millions of rows have one of a few small counts, so each of those is computed once. */
export function mapCounts(counts: Int32Array, valueOf: (count: number) => number): Float32Array {
  const small = Float32Array.from({ length: 256 }, (_, count) => valueOf(count));
  const values = new Float32Array(counts.length);
  for (let row = 0; row < counts.length; row++)
    values[row] = counts[row]! < small.length ? small[counts[row]!]! : valueOf(counts[row]!);
  return values;
}

/** The least rated tenth of the rated rows, or more to make it `LEAST_NEWCOMERS`, with all that tie. */
function newcomerShares(counts: Int32Array, ratedRows: number): Float32Array {
  const wanted = Math.min(ratedRows, Math.max(LEAST_NEWCOMERS, ratedRows / 10));
  const rowsWith = new Int32Array(counts.reduce((most, count) => Math.max(most, count)) + 1);
  for (let row = 0; row < counts.length; row++) rowsWith[counts[row]!]!++;
  let [most, rows] = [0, 0];
  while (rows < wanted) rows += rowsWith[++most]!;
  return mapCounts(counts, (count) => (count > 0 && count <= most ? 1 / rows : 0));
}

function numberGroup(name: string, numbers: Float64Array): Group {
  const known = numbers.filter(Number.isFinite).sort();
  const quantile = (at: number): number => known[Math.round((at * (known.length - 1)) / (KNOTS - 1))]!;
  const knots = [...new Set(Array.from({ length: KNOTS }, (_, at) => quantile(at)))];
  return {
    name,
    size: knots.length > 1 ? knots.length : 0,
    describe(row, emit) {
      const value = numbers[row]!;
      if (!Number.isFinite(value)) return;
      const above = Math.max(
        1,
        knots.findIndex((knot) => knot >= value),
      );
      const share = (value / 2 - knots[above - 1]! / 2) / (knots[above]! / 2 - knots[above - 1]! / 2);
      emit(above - 1, 1 - share);
      emit(above, share);
    },
  };
}

/** `texts` has the values of each code, and `shared` those that get a feature. */
function textGroup(name: string, codes: Int32Array, texts: string[][], shared: string[]): Group {
  const places = new Map(shared.map((value, at) => [value, at]));
  const features = texts.map((values) =>
    values.flatMap((value) => places.get(value) ?? []).sort((a, b) => a - b),
  );
  return {
    name,
    size: shared.length,
    describe(row, emit) {
      const own = features[codes[row]!] ?? [];
      for (const feature of own) emit(feature, 1 / Math.sqrt(own.length));
    },
  };
}

/** Catalogues of films and books often give the year only in the title: "Heat (1995)". */
function yearsInNames(dataset: Dataset, side: ModelSide): Group[] {
  const name = dataset.record.nameAttributes?.[side];
  const names = name === undefined ? undefined : dataset.attribute(side, name);
  if (names?.type !== 'text') return [];
  const ofTexts = allTexts(names.texts).map((text) => Number(YEAR_IN_NAME.exec(text)?.[1]));
  if (2 * ofTexts.filter(Number.isFinite).length < ofTexts.length) return [];
  const years = Float64Array.from(names.codes.read(), (code) => ofTexts[code] ?? NaN);
  return [numberGroup(`year (from the ${name})`, years)];
}

function attributeGroups(dataset: Dataset, side: ModelSide): Group[] {
  const groups = facetsOf(dataset, side).map(({ facet, attribute }) => {
    if (attribute.type === 'number') return numberGroup(attribute.name, attribute.numbers);
    const shared = facet.type === 'text' ? facet.values.filter(({ items }) => items > 1) : [];
    return textGroup(
      attribute.name,
      attribute.codes,
      attribute.values,
      shared.map(({ value }) => value),
    );
  });
  return [...groups, ...yearsInNames(dataset, side)].filter(({ size }) => size > 0);
}

export function descriptionsOf(
  dataset: Dataset,
  side: ModelSide,
  counts: Int32Array,
  withAttributes: boolean,
): Descriptions {
  const activities = mapCounts(counts, activityOf);
  let [sum, ratedRows] = [0, 0];
  for (let row = 0; row < counts.length; row++) {
    sum += activities[row]!;
    ratedRows += Math.sign(counts[row]!);
  }
  // Centred, so that its effect is drawn independently of the constant's.
  const idleActivity = -sum / ratedRows;
  const attributes = withAttributes ? attributeGroups(dataset, side) : [];
  const groups: Group[] = [
    { name: '', size: 1, describe: (_, emit) => emit(0, 1) },
    { name: '', size: 1, describe: (row, emit) => emit(0, idleActivity + activities[row]!) },
    ...attributes.map((group) => ({ ...group, size: group.size + 1 })),
  ];

  function walk(rated: boolean, emit: (row: number, feature: number, value: number) => void): void {
    let [row, first] = [0, 0];
    let isDescribed: boolean;
    const emitOwn: Emit = (feature, value) => {
      isDescribed = true;
      emit(row, first + feature, value);
    };
    for (; row < counts.length; row++) {
      if (counts[row]! > 0 !== rated) continue;
      first = 0;
      for (const group of groups) {
        isDescribed = false;
        group.describe(row, emitOwn);
        if (!isDescribed && !rated) emitOwn(group.size - 1, 1);
        first += group.size;
      }
    }
  }

  return {
    attributes: attributes.map(({ name }) => name),
    groups: Int32Array.from(groups.flatMap(({ size }, group) => Array<number>(size).fill(group))),
    idleActivity,
    ratedRows,
    newcomerShares: newcomerShares(counts, ratedRows),
    matrix(rated) {
      const offsets = new Int32Array(counts.length + 1);
      walk(rated, (row) => offsets[row + 1]!++);
      for (let row = 0; row < counts.length; row++) offsets[row + 1]! += offsets[row]!;
      const [indices, values] = [new Int32Array(offsets.at(-1)!), new Float32Array(offsets.at(-1)!)];
      let entry = 0;
      walk(rated, (_, feature, value) => {
        indices[entry] = feature;
        values[entry++] = value;
      });
      return { offsets, indices, values };
    },
  };
}
