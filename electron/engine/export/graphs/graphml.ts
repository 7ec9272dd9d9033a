import type { GraphParts, Part, Texts } from './xml-parts.ts';

function keys(tag: string, { data }: Part): string {
  return data
    .map(
      ({ name, type }, at) =>
        `  <key id="${tag[0]}${at}" for="${tag}" attr.name="${name}" attr.type="${type}"/>\n`,
    )
    .join('');
}

function element(tag: string, own: string, data: Texts): string {
  let inner = '';
  for (let at = 0; at < data.length; at++)
    if (data[at] !== undefined) inner += `<data key="${tag[0]}${at}">${data[at]}</data>`;
  return inner ? `    <${tag} ${own}>${inner}</${tag}>\n` : `    <${tag} ${own}/>\n`;
}

export async function* graphmlPieces({ isDirected, nodes, edges }: GraphParts): AsyncGenerator<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  yield keys('node', nodes) + keys('edge', edges);
  yield `  <graph edgedefault="${isDirected ? 'directed' : 'undirected'}">\n`;
  yield* nodes.elements(([id], data) => element('node', `id="${id}"`, data));
  yield* edges.elements(([source, target], data) =>
    element('edge', `source="${source}" target="${target}"`, data),
  );
  yield '  </graph>\n</graphml>\n';
}
