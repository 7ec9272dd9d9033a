import type { GraphFormat } from '../format.ts';
import { readXml, rootElement } from '../source/xml.ts';
import { Elements, type Declaration } from './xml-elements.ts';

export const gexf: GraphFormat = {
  name: 'gexf',
  title: 'GEXF',
  recognises: (start) => rootElement(start) === 'gexf',

  async read(source, sink) {
    const elements = new Elements(sink);
    let [defaultType, scope]: [string, 'node' | 'edge'] = ['undirected', 'node'];
    let declaration: Declaration | undefined;
    sink.textAttribute('vertices', 'label');
    sink.textAttribute('rows', 'label');

    await readXml(source.name, source.text(), {
      open(tag, own, line) {
        if (tag === 'graph') {
          defaultType = own.defaultedgetype ?? defaultType;
          if (own.mode === 'dynamic')
            source.report.warn(
              'the graph changes over time. All that it ever holds is read, with the last value of each attribute.',
            );
        } else if (tag === 'attributes') scope = own.class === 'edge' ? 'edge' : 'node';
        else if (tag === 'attribute')
          declaration = elements.declare(own.id ?? '', { scope, name: own.title ?? own.id ?? '' }, own.type);
        else if (tag === 'attvalue') elements.set(own.for ?? own.id ?? '', own.value ?? '');
        else if (tag === 'position')
          for (const axis of ['x', 'y']) elements.current?.values.set(axis, own[axis] ?? '');
        else if (tag === 'node' || tag === 'edge') {
          const { values } = elements.begin({
            tag,
            own,
            line,
            directed: (own.type ?? defaultType).toLowerCase() === 'directed',
          });
          for (const name of ['label', 'kind']) if (own[name]) values.set(name, own[name].trim());
        }
      },
      close(tag, text) {
        if (tag === 'default' && declaration) elements.setDefault(declaration, text);
        else if (tag === 'node' || tag === 'edge') elements.end();
      },
    });
  },
};
