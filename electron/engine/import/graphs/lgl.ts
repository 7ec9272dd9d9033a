// LGL, which igraph writes: a line `# vertex`, and below it a line `neighbour [weight]` for each of its edges.
import { choosesColumns, type GraphFormat } from '../format.ts';
import { eachLine } from '../source/source.ts';

const VERTEX = /^#\s+(\S+)$/;
const NEIGHBOUR = /^([^\s#]\S*)(?:\s+([-+]?[\d.][\d.e+-]*))?$/i;

export const lgl: GraphFormat = {
  name: 'lgl',
  title: 'LGL',
  recognises(start, { whole }, options) {
    const lines = start
      .trimEnd()
      .split(/\s*[\r\n]\s*/, 5000)
      .slice(0, whole ? undefined : -1);
    if (choosesColumns(options) || !VERTEX.test(lines[0] ?? '')) return false;
    // The comments of a list of edges are not the names of its vertices.
    const headings = new Set(lines.map((line) => VERTEX.exec(line)?.[1]).filter(Boolean));
    const neighbours = lines.filter((line) => !VERTEX.test(line)).map((line) => NEIGHBOUR.exec(line)?.[1]);
    return headings.size > 1 && !neighbours.includes(undefined) && neighbours.some((id) => headings.has(id));
  },
  async read(source, sink) {
    let vertex: string | undefined;
    // Only vertices with edges of their own, or with none at all, have a heading.
    sink.numberedIds(0);
    await eachLine(source, /^%/, (text, line) => {
      const [heading, neighbour] = [VERTEX.exec(text)?.[1], NEIGHBOUR.exec(text)];
      if (heading !== undefined) sink.vertex({ id: (vertex = heading), line, attributes: [] });
      else if (vertex === undefined || !neighbour) source.report.add('malformed', line, text);
      else
        sink.edge({
          source: vertex,
          target: neighbour[1]!,
          weight: neighbour[2],
          line,
          directed: false,
          attributes: [],
        });
    });
  },
};
