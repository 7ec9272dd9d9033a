// Patterns with conditions and flows, by trying everything. A row is [source, target, value, time, label].
import { range } from './counting.ts';

function* injections(size, count, chosen = []) {
  if (chosen.length === count) yield chosen;
  else
    for (const next of range(size))
      if (!chosen.includes(next)) yield* injections(size, count, [...chosen, next]);
}

function* products([first, ...rest]) {
  if (!first) yield [];
  else for (const tail of products(rest)) for (const head of first) yield [head, ...tail];
}

/**
 * Every embedding, as `{ vertices, rows }`. `tests` has `everyRow(row)`, `ownRows[edge](row)`, `vertices(codes)` and
 * `rows(rows, codes)`. Unless `byRows`, an edge needs only that some row fits it.
 */
export function* embeddingsOf({ size, labels, rows, directed }, { vertices, edges }, query, tests, byRows) {
  const { induced, inOrder, within = Infinity, anchor } = query;
  const kept = rows.filter(tests.everyRow);
  const joins = (row, a, b, isArc) =>
    (row[0] === a && row[1] === b) || (!(isArc && directed) && row[0] === b && row[1] === a);
  const present = edges.filter(({ absent }) => !absent);
  for (const image of injections(size, vertices.length)) {
    if (vertices.some(({ label }, at) => label !== undefined && labels[image[at]] !== label)) continue;
    if ((anchor !== undefined && !image.includes(Number(anchor))) || !tests.vertices(image)) continue;
    const fitting = edges.map((edge, at) =>
      kept.filter(
        (row) =>
          joins(row, image[edge.from], image[edge.to], edge.directed) &&
          (edge.label ?? row[4]) === row[4] &&
          (tests.ownRows[at]?.(row) ?? true),
      ),
    );
    if (edges.some(({ absent }, at) => !!absent === fitting[at].length > 0)) continue;
    const isDrawn = (a, b) => {
      const own = present.filter(({ from, to }) => (from === a && to === b) || (from === b && to === a));
      return (
        own.length > 0 &&
        (own.every((edge) => !edge.directed) || own.some((edge) => edge.directed && edge.from === a))
      );
    };
    const pairs = [...injections(vertices.length, 2)];
    if (
      induced &&
      pairs.some(([a, b]) => !isDrawn(a, b) && kept.some((row) => joins(row, image[a], image[b], true)))
    )
      continue;
    if (!byRows) {
      yield { vertices: image, rows: [] };
      continue;
    }
    for (const all of products(fitting.map((own, at) => (edges[at].absent ? [undefined] : own)))) {
      const chosen = all.filter(Boolean);
      const times = chosen.map((row) => row[3]);
      if (new Set(chosen).size < chosen.length || !tests.rows(all, image)) continue;
      if ((inOrder || within < Infinity) && !(Math.max(...times) - Math.min(...times) <= within)) continue;
      if (inOrder && times.some((time, at) => time <= times[at - 1])) continue;
      yield { vertices: image, rows: chosen.map((row) => rows.indexOf(row)) };
    }
  }
}

function timedRows(rows) {
  return rows
    .map(([from, to, , time], row) => ({ from, to, time, row }))
    .filter(({ from, to, time }) => from !== to && !Number.isNaN(time))
    .sort((a, b) => a.time - b.time);
}

function betweenOf(rows) {
  const byPair = {};
  for (const row of rows) (byPair[[row.from, row.to]] ??= []).push(row);
  return (from, to) => byPair[[from, to]] ?? [];
}

/** For larger graphs: the matches of arcs in order of time, each of which touches an earlier one. */
export function countInOrder({ rows: all }, { edges }, within) {
  const rows = timedRows(all);
  function count(at, start, image, first) {
    if (at === edges.length) return 1;
    let total = 0;
    for (let next = start; next < rows.length && (at === 0 || rows[next].time - first <= within); next++) {
      const { from, to, time } = rows[next];
      const fits = (part, vertex) =>
        image[part] === undefined ? !image.includes(vertex) : image[part] === vertex;
      if (!fits(edges[at].from, from) || !fits(edges[at].to, to) || (at > 0 && time === rows[start - 1].time))
        continue;
      total += count(
        at + 1,
        next + 1,
        Object.assign([...image], { [edges[at].from]: from, [edges[at].to]: to }),
        first ?? time,
      );
    }
    return total;
  }
  return count(0, 0, []);
}

/** The rows of each ring, by its accounts from the lowest: those that start a round, and the earliest that carry it on. */
export function ringsOf({ size, rows }, { within, atLeast, upTo }) {
  const between = betweenOf(timedRows(rows));
  const rings = {};
  for (let length = Math.max(2, atLeast); length <= upTo; length++) {
    for (const ring of injections(size, length)) {
      for (const first of between(ring[0], ring[1])) {
        const round = [first];
        for (let at = 1; at < length && round.at(-1); at++)
          round.push(between(ring[at], ring[(at + 1) % length]).find(({ time }) => time > round.at(-1).time));
        if (round.at(-1)?.time - first.time <= within)
          for (const { row } of round) (rings[fromLowest(ring)] ??= new Set()).add(row);
      }
    }
  }
  return rings;
}

/** The size of each group, by its accounts. A ring is named from its lowest account. */
export function flowsOf({ size, rows: all }, { kind, within, atLeast, upTo }) {
  const rows = timedRows(all);
  const rowsBetween = betweenOf(rows);
  const between = (from, to) => rowsBetween(from, to).map(({ time }) => time);
  const starts = [...new Set(rows.map(({ time }) => time))];
  const groups = {};
  if (kind === 'cycle') {
    for (let length = Math.max(2, atLeast); length <= upTo; length++) {
      for (const ring of injections(size, length)) {
        const rounds = [...products(ring.map((from, at) => between(from, ring[(at + 1) % length])))];
        if (
          !rounds.some(
            (times) => times.at(-1) - times[0] <= within && !times.some((time, at) => time <= times[at - 1]),
          )
        )
          continue;
        groups[fromLowest(ring)] = length;
      }
    }
    return groups;
  }
  for (const ends of injections(size, kind === 'scatter-gather' ? 2 : 1)) {
    const membersFrom = (start) => {
      const timely = (from, to) =>
        between(from, to).filter((time) => time >= start && time - start <= within);
      return range(size).filter((member) => {
        if (kind === 'fan-in') return timely(member, ends[0]).length > 0;
        if (kind === 'fan-out') return timely(ends[0], member).length > 0;
        return Math.min(...timely(ends[0], member)) < Math.max(...timely(member, ends[1]));
      }).length;
    };
    const most = Math.max(...starts.map(membersFrom));
    if (most >= atLeast) groups[ends] = most;
  }
  return groups;
}

export function fromLowest(ring) {
  const at = ring.indexOf(Math.min(...ring));
  return [...ring.slice(at), ...ring.slice(0, at)];
}
