// DIMACS: `c` is a comment, `p kind vertices edges` the size, `e from to [weight]` an edge, `a from to weight` an
// arc and `n id value` a remark on a vertex. The PACE challenges write an edge as a bare pair.
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { choosesColumns, type GraphFormat } from '../format.ts';
import { eachLine, faultAt } from '../source/source.ts';
import { declaredCount, type Attributes } from './graph-sink.ts';

const COMMENT = /^(c(\s|$)|[%#]|```)/;
const PROBLEM = /^p\s+([a-z][\w-]*)\s+(\d+)\s+(\d+)(\s+\d+)*$/i;
const EDGE = /^e\s+\d+\s+\d+(\s|$)/;
/** Problems that are written alike, but are no graphs. */
const FORMULAS = /^(w?cnf|sat)/;
/** What an `n` line gives, where it is not a weight. */
const REMARKS = new Map([
  ['max', 'terminal'],
  ['min', 'supply'],
]);

export const dimacs: GraphFormat = {
  name: 'dimacs',
  title: 'DIMACS',
  recognises(start, { whole }, options) {
    const lines = start
      .split(/\s*[\r\n]\s*/, 5000)
      .slice(0, whole ? undefined : -1)
      .filter((line) => line && !COMMENT.test(line));
    if (lines.slice(0, 5).some((line) => PROBLEM.test(line))) return true;
    // Without that line, only counts may stand above the edges.
    const first = lines.findIndex((line) => EDGE.test(line));
    const [above, below] = [lines.slice(0, first), lines.slice(first)];
    return (
      !choosesColumns(options) &&
      first >= 0 &&
      first <= 5 &&
      !above.some((line) => /^[a-z]\s/.test(line)) &&
      below.filter((line) => EDGE.test(line)).length >
        (above.length > 0 ? 0.7 * below.length : below.length - 1) &&
      // A user called "e" may have the first ratings of a table, but not also a count above them.
      (above.length > 0 || !/^c\s+\d+\s+\d+\s*$/m.test(start))
    );
  },

  async read(source, sink) {
    const { report } = source;
    const first = /^[ \t]*[ea][ \t]+(0[ \t]|\d+[ \t]+0\b)/m.test(source.head.toString()) ? 0 : 1;
    let problem: { kind: string; vertices: number; edges: number } | undefined;
    let edges = 0;
    const isVertex = (id: string): boolean =>
      !problem || (Number(id) >= first && Number(id) < first + problem.vertices);

    await eachLine(source, COMMENT, (text, line) => {
      const fields = text.split(/\s+/);
      const tag = /^\d/.test(text) && problem ? 'e' : fields.shift();
      const [from = '', to = '', ...rest] = fields;
      if (!problem && PROBLEM.test(text)) {
        if (FORMULAS.test(from))
          throw faultAt(source, line, 'this DIMACS file holds a logical formula, not a graph');
        problem = { kind: from, vertices: declaredCount(source, to, line), edges: Number(rest[0]) };
        sink.numberedIds(problem.vertices, 0, first);
      } else if ((tag === 'n' || tag === 'v') && /^\d+$/.test(from)) {
        if (!isVertex(from)) return report.add('out-of-range', line, text);
        const name = REMARKS.get(problem?.kind ?? '') ?? 'weight';
        sink.vertex({ id: String(Number(from)), line, attributes: [[name, to]] });
      } else if ((tag === 'e' || tag === 'a') && /^\d+$/.test(from) && /^\d+$/.test(to)) {
        edges++;
        if (!isVertex(from) || !isVertex(to)) return report.add('out-of-range', line, text);
        // An arc of a minimum-cost flow has a least flow, a capacity and a cost.
        const hasBounds = rest.length === 3;
        const attributes: Attributes = hasBounds
          ? [
              ['least flow', rest[0]!],
              ['cost', rest[2]!],
            ]
          : [];
        const weight = rest[Number(hasBounds)];
        sink.edge({ source: `${+from}`, target: `${+to}`, line, weight, directed: tag === 'a', attributes });
      } else {
        report.add(edges === 0 && !problem ? 'title' : 'malformed', line, text);
      }
    });
    // Some files list each edge in both directions, and some only count it so.
    if (problem && ![edges, 2 * edges, edges / 2].includes(problem.edges))
      report.warn(
        `it declares ${formatQuantity(problem.edges, 'edge')}, but lists ${formatCount(edges)}. It may be cut short.`,
      );
  },
};
