// Version 1.2, which Gephi and every release of NetworkX read. A label, a weight and a position have places of their own.
import type { GraphParts, Part, Texts } from './xml-parts.ts';

function declarations(tag: string, { data }: Part, elsewhere: number[]): string {
  const lines = data.map(({ name, type }, at) =>
    elsewhere.includes(at) ? '' : `      <attribute id="${at}" title="${name}" type="${type}"/>\n`,
  );
  return lines.some(Boolean) ? `    <attributes class="${tag}">\n${lines.join('')}    </attributes>\n` : '';
}

function element(
  tag: string,
  own: Record<string, string | undefined>,
  data: Texts,
  elsewhere: number[],
  more = '',
): string {
  const fields = Object.entries(own).map(([name, text]) => (text === undefined ? '' : ` ${name}="${text}"`));
  const values = data
    .map((text, at) =>
      text === undefined || elsewhere.includes(at) ? '' : `<attvalue for="${at}" value="${text}"/>`,
    )
    .join('');
  const inner = (values && `<attvalues>${values}</attvalues>`) + more;
  return `      <${tag}${fields.join('')}${inner ? `>${inner}</${tag}>` : '/>'}\n`;
}

export async function* gexfPieces({
  isDirected,
  nodes,
  edges,
  position,
  name = -1,
}: GraphParts): AsyncGenerator<string> {
  const placeOf = ({ data }: Part, wanted: string): number =>
    data.findIndex((column) => column.name === wanted);
  const [label, edgeLabel] = [placeOf(nodes, 'label'), placeOf(edges, 'label')];
  const weight = edges.data.findIndex(
    (column) => column.name === 'weight' && ['long', 'double'].includes(column.type),
  );
  const [ofNodes, ofEdges] = [
    [label, ...(position ?? [])],
    [edgeLabel, weight],
  ];

  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">\n';
  yield `  <graph mode="static" defaultedgetype="${isDirected ? 'directed' : 'undirected'}">\n`;
  yield `${declarations('node', nodes, ofNodes)}${declarations('edge', edges, ofEdges)}    <nodes>\n`;
  yield* nodes.elements(([id], data) => {
    const place = position && `<viz:position x="${data[position[0]]}" y="${data[position[1]]}" z="0"/>`;
    return element(
      'node',
      { id, label: label >= 0 ? data[label] : (data[name] ?? id) },
      data,
      ofNodes,
      place,
    );
  });
  yield '    </nodes>\n    <edges>\n';
  let count = 0;
  yield* edges.elements(([source, target], data) =>
    element(
      'edge',
      { id: String(count++), source, target, label: data[edgeLabel], weight: data[weight] },
      data,
      ofEdges,
    ),
  );
  yield '    </edges>\n  </graph>\n</gexf>\n';
}
