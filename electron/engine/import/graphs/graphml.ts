import type { GraphFormat } from '../format.ts';
import { readXml, rootElement } from '../source/xml.ts';
import { GraphChooser } from './graph-sink.ts';
import { Elements, type Declaration } from './xml-elements.ts';

export const graphml: GraphFormat = {
  name: 'graphml',
  title: 'GraphML',
  recognises: (start) => rootElement(start) === 'graphml',

  async read(source, sink, options) {
    const chooser = new GraphChooser(source, options);
    const elements = new Elements(sink, chooser.filter(sink));
    /** Whether edges are directed by default, for each graph that is open. */
    const graphs: (boolean | undefined)[] = [];
    let declaration: Declaration | undefined;
    // Tools keep drawings inside <data>, and of those only yEd's labels are wanted.
    let data: { key: string; depth: number; isPlain: boolean } | undefined;

    await readXml(source.name, source.text(), {
      open(tag, own, line) {
        if (data) [data.depth, data.isPlain] = [data.depth + 1, false];
        else if (tag === 'data') data = { key: own.key ?? '', depth: 0, isPlain: true };
        else if (tag === 'key') {
          const scope = own.for ?? 'all';
          const name = own['attr.name'] ?? own.id ?? '';
          const isUsed = scope === 'node' || scope === 'edge' || scope === 'all';
          declaration = isUsed
            ? elements.declare(own.id ?? '', { scope, name }, own['attr.type'])
            : undefined;
        } else if (tag === 'graph') {
          if (graphs.length === 0) chooser.begin(line);
          else source.report.note('nested graphs are read as part of the outer one.');
          graphs.push(own.edgedefault ? own.edgedefault.toLowerCase() !== 'undirected' : graphs.at(-1));
        } else if (tag === 'node' || tag === 'edge') {
          elements.begin({
            tag,
            own,
            line,
            directed: own.directed ? /^(true|1)$/i.test(own.directed) : graphs.at(-1),
          });
        } else if (tag === 'hyperedge') source.report.add('hyperedge', line);
      },
      close(tag, text) {
        if (data && data.depth-- > 0) {
          if (/^(Node|Edge)Label$/.test(tag) && text.trim())
            elements.current?.values.set('label', text.trim());
        } else if (data) {
          if (data.isPlain) elements.set(data.key, text);
          data = undefined;
        } else if (tag === 'default' && declaration) elements.setDefault(declaration, text);
        else if (tag === 'graph') graphs.pop();
        else if (tag === 'node' || tag === 'edge') elements.end();
      },
    });
    chooser.finish();
  },
};
