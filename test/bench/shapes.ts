// Files for `waits` to import: one table in many shapes, and one graph in every format. Nothing was tuned to them first.
import { appendFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import yazl from 'yazl';
import { encodeNpyHeader } from '../../electron/engine/project/storage/npy.ts';
import { seeded } from '../support/seeded.ts';

const LINES_AT_ONCE = 1 << 15;
const HEADER = 'user,item,rating,timestamp\n';

/** Each part is a text, or `[count, at => text]`. */
function write(file, parts, pack = (text) => text) {
  writeFileSync(file, '');
  for (const part of parts) {
    const [count, textAt] = typeof part === 'string' ? [1, () => part] : part;
    for (let start = 0; start < count; start += LINES_AT_ONCE) {
      let text = '';
      for (let at = start; at < Math.min(count, start + LINES_AT_ONCE); at++) text += textAt(at);
      appendFileSync(file, pack(text));
    }
  }
}

const hex = (number, salt) => (Math.imul(number + salt, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
const uuid = (number) => [1, 2, 3, 4].map((salt) => hex(number, salt << 26)).join('-');
const plain = ({ user, item, stars, time }) => `${user},${item},${stars},${time}\n`;
const record = ({ user, item, stars, time }) =>
  JSON.stringify({ user, item, rating: stars, timestamp: time });
const day = (time) => new Date(1000 * time).toISOString();

/** A writer of ratings, with a user for every 20 rows and a long tail of items. */
function table(line, { head = HEADER, tail = '', pack } = {}) {
  return (file, rows) => {
    const random = seeded(1);
    const draw = (count, skew = 1) => Math.floor(count * random() ** skew);
    const next = (at) =>
      line({
        at,
        rows,
        user: draw(rows / 20),
        item: draw(rows / 100, 2),
        stars: 1 + draw(5),
        time: 1e9 + draw(7e8),
      });
    write(file, [head, [rows, next], tail], pack);
  };
}

export const tableShapes = {
  'plain CSV': table(plain),
  'long text ids': table((row) =>
    plain({ ...row, user: uuid(row.user), item: `https://shop.example/p/${uuid(row.item)}` }),
  ),
  'sorted by user': table((row) => plain({ ...row, user: Math.floor(row.at / 20) })),
  'many tiny users': table((row) => plain({ ...row, user: `u${hex(Math.floor(row.at / 1.2), 0)}` })),
  gzip: table(plain, { pack: (text) => gzipSync(text, { level: 1 }) }),
  'quoted fields': table(
    ({ user, item, stars, time }) => `"${user}","Café ""${item}"", the","${stars}","${time}"\r\n`,
  ),
  'ISO times': table((row) => plain({ ...row, time: day(row.time) })),
  'ISO times with zones': table((row) => plain({ ...row, time: day(row.time).replace('.000Z', '+02:00') })),
  'European CSV': table(
    ({ user, item, stars, time }) =>
      `${user};${item};${stars},5;${day(time).replace(/(\d+)-(\d+)-(\d+)T(.{5}).*/, '$3.$2.$1 $4')}\n`,
    { head: HEADER.replaceAll(',', ';') },
  ),
  'a tenth without ratings': table((row) => plain({ ...row, stars: row.at % 10 === 9 ? '' : row.stars })),
  'with reviews': table((row) => `${plain(row).trim()},"${'Good, and more. '.repeat(5 + (row.at % 9))}"\n`, {
    head: `${HEADER.trim()},review\n`,
  }),
  lists: table(({ at, item }) => (item % 20 === 7 ? `\nu${at} ${item}` : ` ${item}`), { head: 'u 1' }),
  'JSON Lines': table((row) => `${record(row)}\n`, { head: '' }),
  JSON: table((row) => `${row.at > 0 ? ',' : ''}${record(row)}`, { head: '[', tail: ']' }),
};

const STEPS = [1, 7, 61, 433, 2221, 3571, 4999, 6133];

/** `parts` is given `each` to spell the vertices or the edges. They count from 1, and each has 16 neighbours. */
function graph(parts) {
  return (file, edges) => {
    const order = Math.floor(edges / STEPS.length);
    const along = (vertex, step) => 1 + ((vertex - 1 + order + step) % order);
    const vertices = (spell) => [order, (at) => spell(at + 1)];
    const ends = (at) =>
      ((from) => [from, along(from, STEPS[at % STEPS.length])])(1 + Math.floor(at / STEPS.length));
    const size = order * STEPS.length;
    write(
      file,
      parts({ order, size, along, vertices, edges: (spell) => [size, (at) => spell(...ends(at), at)] }),
    );
  };
}

const xmlEdge = (from, to) => `<edge source="${from}" target="${to}"/>\n`;
const xmlNode = (id) => `<node id="${id}"/>\n`;

async function writeNpz(file, edges) {
  const order = Math.floor(edges / STEPS.length);
  const row = Int32Array.from({ length: order * STEPS.length }, (_, at) => at / STEPS.length);
  const col = row.map((from, at) => (from + STEPS[at % STEPS.length]) % order);
  const arrays = { row, col, data: row.map(() => 1), shape: Int32Array.of(order, order) };
  const zip = new yazl.ZipFile();
  for (const [name, values] of Object.entries(arrays))
    zip.addBuffer(
      Buffer.concat([encodeNpyHeader('int32', [values.length]), Buffer.from(values.buffer)]),
      `${name}.npy`,
    );
  const word = encodeNpyHeader('int32', []).toString('latin1').replace('<i4', '|S3');
  zip.addBuffer(Buffer.from(`${word}coo`, 'latin1'), 'format.npy');
  zip.end();
  writeFileSync(file, Buffer.concat(await zip.outputStream.toArray()));
}

export const graphFormats = {
  'edge list': graph(({ edges }) => [edges((from, to) => `${from} ${to}\n`)]),
  't/v/e': graph(({ order, size, vertices, edges }) => [
    `t ${order} ${size}\n`,
    vertices((id) => `v ${id} ${id % 7}\n`),
    edges((from, to) => `e ${from} ${to}\n`),
  ]),
  'Matrix Market': graph(({ order, size, edges }) => [
    `%%MatrixMarket matrix coordinate pattern general\n${order} ${order} ${size}\n`,
    edges((from, to) => `${from} ${to}\n`),
  ]),
  GraphML: graph(({ vertices, edges }) => [
    '<graphml><graph edgedefault="undirected">\n',
    vertices(xmlNode),
    edges(xmlEdge),
    '</graph></graphml>',
  ]),
  GEXF: graph(({ vertices, edges }) => [
    '<gexf><graph><nodes>\n',
    vertices(xmlNode),
    '</nodes><edges>',
    edges(xmlEdge),
    '</edges></graph></gexf>',
  ]),
  XGMML: graph(({ vertices, edges }) => [
    '<graph xmlns="http://www.cs.rpi.edu/XGMML">\n',
    vertices(xmlNode),
    edges(xmlEdge),
    '</graph>',
  ]),
  GML: graph(({ vertices, edges }) => [
    'graph [\n',
    vertices((id) => `node [ id ${id} ]\n`),
    edges((from, to) => `edge [ source ${from} target ${to} ]\n`),
    ']',
  ]),
  Pajek: graph(({ order, edges }) => [
    `*Vertices ${order}\n*Edges\n`,
    edges((from, to) => `${from} ${to}\n`),
  ]),
  'JSON graph': graph(({ vertices, edges }) => [
    '{"nodes":[',
    vertices((id) => `${id > 1 ? ',' : ''}{"id":${id}}`),
    '],"links":[',
    edges((from, to, at) => `${at > 0 ? ',' : ''}{"source":${from},"target":${to}}`),
    ']}',
  ]),
  DOT: graph(({ edges }) => ['graph {\n', edges((from, to) => `${from} -- ${to};\n`), '}']),
  METIS: graph(({ order, size, along, vertices }) => [
    `${order} ${size}\n`,
    vertices((id) => `${STEPS.flatMap((step) => [along(id, step), along(id, -step)]).join(' ')}\n`),
  ]),
  DIMACS: graph(({ order, size, edges }) => [
    `p edge ${order} ${size}\n`,
    edges((from, to) => `e ${from} ${to}\n`),
  ]),
  LEDA: graph(({ order, size, vertices, edges }) => [
    `LEDA.GRAPH\nvoid\nvoid\n-2\n${order}\n`,
    vertices(() => '|{}|\n'),
    `${size}\n`,
    edges((from, to) => `${from} ${to} 0 |{}|\n`),
  ]),
  LGL: graph(({ along, vertices }) => [
    vertices((id) => `# ${id}\n${STEPS.map((step) => along(id, step)).join('\n')}\n`),
  ]),
  npz: writeNpz,
};
