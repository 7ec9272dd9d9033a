// XGMML, as Cytoscape writes it: nodes and edges whose attributes are `att` elements.
import type { GraphFormat } from '../format.ts';
import { readXml, rootElement, type XmlAttributes } from '../source/xml.ts';
import { Elements } from './xml-elements.ts';

function flagOf(text: string | undefined): boolean | undefined {
  return text === undefined ? undefined : /^(1|true)$/i.test(text);
}

export const xgmml: GraphFormat = {
  name: 'xgmml',
  title: 'XGMML',
  recognises: (start) => rootElement(start) === 'graph',

  async read(source, sink) {
    const elements = new Elements(sink);
    const open: { tag: string; own: XmlAttributes }[] = [];
    let directed: boolean | undefined;
    sink.textAttribute('vertices', 'label');
    sink.textAttribute('rows', 'label');

    await readXml(source.name, source.text(), {
      open(tag, own, line) {
        const [outer, parent] = [open.at(-2), open.at(-1)];
        const isElement = (at: typeof parent): boolean => at?.tag === 'node' || at?.tag === 'edge';
        open.push({ tag, own });
        if (!parent) directed = flagOf(own.directed);
        else if (tag === 'node' || tag === 'edge') {
          const id = own.id ?? own.label;
          const element = {
            tag,
            own: { ...own, id },
            line,
            directed: flagOf(own['cy:directed']) ?? directed,
          } as const;
          // A group lists its members again, by reference.
          const { values } = elements.begin({ ...element, isReference: 'xlink:href' in own });
          if (own.label) values.set('label', own.label.trim());
        } else if (tag === 'graphics' && parent.tag === 'node') {
          for (const axis of ['x', 'y']) elements.current!.values.set(axis, own[axis] ?? '');
        } else if (tag === 'att' && own.value !== undefined && isElement(parent)) {
          const name = own.name ?? own.label ?? '';
          elements.declare(name, { scope: elements.current!.tag, name }, own.type);
          elements.set(name, own.value);
        } else if (tag === 'att' && parent.own.type === 'list' && isElement(outer)) {
          const [{ values }, name] = [elements.current!, parent.own.name ?? ''];
          values.set(name, [values.get(name), own.value].filter(Boolean).join('|'));
        }
      },
      close(tag) {
        open.pop();
        if (open.length > 0 && (tag === 'node' || tag === 'edge')) elements.end();
      },
    });
  },
};
