// LEDA: a banner, the types of the labels, -1 if directed or -2 if not, then the vertices and the edges, each
// below their count. A vertex is `|{label}|`, and an edge `from to reverse |{label}|`.
import { InputError } from '../../../common/errors.ts';
import type { GraphFormat } from '../format.ts';
import { eachLine } from '../source/source.ts';
import { declaredCount } from './graph-sink.ts';

export const leda: GraphFormat = {
  name: 'leda',
  title: 'LEDA',
  recognises: (start) => /^LEDA\.GRAPH\s*$/m.test(start.slice(0, 1024)),
  async read(source, sink) {
    const { report } = source;
    const types: string[] = [];
    const declared: number[] = [];
    let [vertices, edges, directed] = [0, 0, true];
    sink.idsFrom('label');
    await eachLine(source, /^#/, (text, line) => {
      const [, from, to, label = ''] = /^(?:(\d+)\s+(\d+)\s+\d+\s+)?\|\{(.*)\}\|$/.exec(text) ?? [];
      if (types.length === 0 && text !== 'LEDA.GRAPH') report.add('title', line, text);
      else if (types.length < 3) types.push(text);
      else if (text === '-1' || text === '-2') directed = text === '-1';
      else if (/^\d+$/.test(text)) declared.push(declaredCount(source, text, line));
      else if (declared.length === 1 && text.startsWith('|{'))
        sink.vertex({ id: String(++vertices), line, attributes: [['label', label]] });
      else if (from === undefined || to === undefined) report.add('malformed', line, text);
      else {
        edges++;
        if ([from, to].some((end) => Number(end) < 1 || Number(end) > vertices))
          return report.add('out-of-range', line, text);
        const isWeight = /^(int|long|short|float|double)$/.test(types[2]!);
        const measures = isWeight
          ? { weight: label, attributes: [] }
          : { attributes: [['label', label] as [string, string]] };
        sink.edge({ source: from, target: to, line, directed, ...measures });
      }
    });
    if (vertices !== declared[0] || edges !== declared[1])
      throw new InputError(
        `${source.name} does not hold as many vertices and edges as it declares. It may be cut short.`,
      );
  },
};
