// The formats of graph mining: `t` begins a graph, `v id label [degree]` is a vertex, `e from to [x]` an edge.
import { formatQuantity } from '../../../common/format.ts';
import type { GraphFormat } from '../format.ts';
import { eachLine, type Source } from '../source/source.ts';
import { plainNumber } from '../values/numbers.ts';
import { GraphChooser, type Attributes } from './graph-sink.ts';

const COMMENT = /^(#|%|\/\/)/;

/** gSpan's third field of an edge is a label, and GraMi's may be a weight. Only weights have fractions. */
async function edgesHaveWeights(source: Source): Promise<boolean> {
  for await (const chunk of source.text()) {
    const thirds = [...chunk.toString('latin1').matchAll(/^[ \t]*e[ \t]+\S+[ \t]+\S+[ \t]+(\S+)/gm)].map(
      (match) => plainNumber(match[1]),
    );
    if (thirds.length > 0)
      return thirds.some((number) => Number.isFinite(number) && !Number.isInteger(number));
  }
  return false;
}

export const labelledLines: GraphFormat = {
  name: 'tve',
  title: 'Labelled graph (t/v/e)',
  recognises(start) {
    const lines = start
      .split(/\s*[\r\n]\s*/, 5000)
      .filter((line) => line && !COMMENT.test(line) && !line.startsWith('```'));
    const tagged = lines.filter((line) => /^(t(\s|$)|v\s+\S|e\s+\S+\s+\S)/.test(line));
    // Under a line that is surely a graph's heading, vertices need no label.
    const vertex = /^t\s+(#|\d+)\s+\d+$/.test(tagged[0] ?? '') ? /^v\s/ : /^v\s+\S+\s+\S/;
    const hasVertex = vertex.test(tagged.find((line) => line[0] !== 't') ?? '');
    // An edge list may begin with the edges of a vertex called v.
    const isPlainList = lines.length < 1000 && lines.every((line) => line[0] !== 't' && line[0] !== 'e');
    return (
      hasVertex &&
      !isPlainList &&
      tagged.length >= 0.8 * lines.length &&
      lines.slice(0, 5).includes(tagged[0]!)
    );
  },

  async read(source, sink, options) {
    const { report } = source;
    const chooser = new GraphChooser(source, options);
    const chosen = chooser.filter(sink);
    const weighted = await edgesHaveWeights(source);
    const found = { vertices: 0, edges: 0 };
    let declared: typeof found | undefined;
    sink.labelledBy('label');
    sink.textAttribute('rows', 'label');
    await eachLine(source, COMMENT, (text, line) => {
      const [tag, first, second, third] = text.split(/\s+/);
      if (tag === 't') {
        // gSpan ends its files with "t # -1".
        if (second !== '-1') chooser.begin(line);
        if (/^t\s+\d+\s+\d+$/.test(text) && options.graph === undefined)
          declared = { vertices: Number(first), edges: Number(second) };
      } else if (tag === 'v' && first !== undefined) {
        found.vertices++;
        chosen.vertex({ id: first, line, attributes: [['label', second ?? '']] });
      } else if (tag === 'e' && second !== undefined) {
        found.edges++;
        const attributes: Attributes = weighted || third === undefined ? [] : [['label', third]];
        if (third !== undefined && found.edges === 1)
          report.note(`the third field of an edge is read as its ${weighted ? 'weight' : 'label'}.`);
        chosen.edge({
          source: first!,
          target: second,
          line,
          weight: weighted ? third : undefined,
          attributes,
        });
      } else {
        report.add('malformed', line, text);
      }
    });
    chooser.finish();
    if (declared && (declared.vertices !== found.vertices || declared.edges !== found.edges)) {
      const sizes = ({ vertices, edges }: typeof found): string =>
        `${formatQuantity(vertices, 'vertex', 'vertices')} and ${formatQuantity(edges, 'edge')}`;
      report.warn(
        `its first line declares ${sizes(declared)}, but it lists ${sizes(found)}. It may be cut short.`,
      );
    }
  },
};
