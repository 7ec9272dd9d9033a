// The invented data that the manual's examples and screenshots use. It is the same on every machine.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openApi } from '../../../electron/engine/api/api.ts';
import { seededRandom } from '../../../electron/engine/datasets/generate/samples.ts';

/** Each file's lines, by its name. */
type Files = Record<string, string[]>;

const DAY = 86_400_000;
const NEW_YEAR = Date.UTC(2024, 0, 1);

const timeOf = (days: number): string =>
  new Date(NEW_YEAR + days * DAY).toISOString().slice(0, 16).replace('T', ' ');

function everyPair(firsts: string, seconds: string): string[] {
  return seconds.split(',').flatMap((second) => firsts.split(',').map((first) => `${first} ${second}`));
}

/** A year of baskets. A customer keeps mostly to one department and buys some things again, and each product has a season. */
function shop(): Files {
  const random = seededRandom(40_009);
  const below = (bound: number): number => Math.floor(random() * bound);
  const wares = {
    Kitchen: 'mug,teapot,bowl,apron,tray',
    Garden: 'planter,lantern,trowel,parasol,bird box',
    Stationery: 'notebook,pen,diary,folder,card',
    Bedroom: 'blanket,cushion,lamp,clock,rug',
  };
  const departments = Object.keys(wares);
  const products = Object.entries(wares).flatMap(([department, things]) =>
    everyPair('Red,Blue,Green,Ivory,Striped,Dotted,Small,Large,Vintage,Plain', things).map((name) => ({
      name,
      department,
      season: below(365),
      fame: 0.1 + 0.9 * random() ** 3,
    })),
  );
  const customers = Array.from({ length: 600 }, () => ({
    department: departments[below(departments.length)],
    bought: [] as number[],
  }));
  const purchases = ['customer,product,quantity,date'];
  for (let basket = 0; basket < 3650; basket++) {
    const [day, customer] = [basket / 10, below(customers.length)];
    const { department, bought } = customers[customer]!;
    const appeal = (product: (typeof products)[number]): number =>
      (product.fame * (product.department === department ? 1 : 0.08)) /
      (1 + ((day - product.season) / 60) ** 2);
    for (let wanted = 2 + below(5); wanted > 0; wanted--) {
      let product = below(products.length);
      while (random() > appeal(products[product]!)) product = below(products.length);
      if (bought.length > 5 && random() < 0.25) product = bought[below(bought.length)]!;
      bought.push(product);
      purchases.push(`C${1001 + customer},P${101 + product},${1 + below(4)},${timeOf(day)}`);
    }
  }
  const described = products.map(({ name, department }, at) => `P${101 + at},${name},${department}`);
  return { 'purchases.csv': purchases, 'products.csv': ['product,name,department', ...described] };
}

/** Circles of friends, which a few sociable people join. Most have said which club they belong to. */
function town(): Files {
  const random = seededRandom(50_021);
  const clubs = ['Chess', 'Choir', 'Cycling', 'Football', 'Rowing', 'Theatre'];
  const names = everyPair(
    'Ann,Bo,Cleo,Dev,Eva,Finn,Gus,Hana,Ivo,Jo,Kai,Lena,Max,Nia,Omar,Pia,Raj,Sam,Tess,Uma',
    'Ash,Birch,Cedar,Elm,Fir,Hazel,Holly,Larch,Lime,Maple,Oak,Pine,Rowan,Willow,Yew',
  );
  const members = clubs.map((): number[] => []);
  const [friends, people] = [['person,friend'], ['person,name,club']];
  names.forEach((name, person) => {
    const club = Math.floor(random() ** 1.3 * clubs.length);
    const isSociable = person % 23 === 0;
    for (let wanted = isSociable ? 14 : 4; wanted > 0; wanted--) {
      const circle = members[isSociable ? (club + (wanted % 3)) % clubs.length : club]!;
      const friend = circle[Math.floor(random() ** 1.5 * circle.length)];
      const line = `p${person + 1},p${Number(friend) + 1}`;
      if (friend !== undefined && !friends.includes(line)) friends.push(line);
    }
    members[club]!.push(person);
    people.push(`p${person + 1},${name},${random() < 0.7 ? clubs[club] : ''}`);
  });
  return { 'friends.csv': friends, 'people.csv': people };
}

/** Half a year of small payments at random, among which some large ones go round in rings or gather at one account. */
function bank(): Files {
  const random = seededRandom(60_013);
  const account = (): number => 1001 + Math.floor(random() * 800);
  const payments = ['from_account,to_account,amount,time'];
  const pay = (from: number, to: number, amount: number, day: number): unknown =>
    from !== to && payments.push(`A${from},A${to},${amount.toFixed(2)},${timeOf(day)}`);
  for (let at = 0; at < 6000; at++) {
    const day = at * 0.03;
    pay(account(), account(), 5 + 400 * random() ** 3, day);
    if (at % 700 === 100) {
      const ring = Array.from({ length: 3 + (at % 3) }, account);
      const amount = 4000 + 6000 * random();
      ring.forEach((from, hop) =>
        pay(from, ring[(hop + 1) % ring.length]!, amount * 0.97 ** hop, day + hop + random()),
      );
    }
    if (at % 2000 === 300) {
      const collector = account();
      for (let sender = 0; sender < 12; sender++)
        pay(account(), collector, 900 + 90 * random(), day + sender / 3);
    }
  }
  return { 'payments.csv': payments };
}

/** The two datasets of "Try the samples". */
async function writeSamples(folder: string): Promise<void> {
  const tables = {
    ratings: { rows: 'ratings.csv', items: 'films.csv' },
    graph: { rows: 'citations.csv', vertices: 'papers.csv' },
  };
  const workingRoot = mkdtempSync(path.join(tmpdir(), 'weft-examples-'));
  const api = openApi({ workingRoot });
  try {
    await api.dataset.addSamples();
    for (const { id, kind } of api.records.datasets) {
      for (const [name, file] of Object.entries(tables[kind]))
        await api.export.write({ subjectId: id, name, file: path.join(folder, file) });
    }
  } finally {
    await api.close();
    rmSync(workingRoot, { recursive: true, force: true });
  }
}

export async function writeExampleFiles(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  await writeSamples(folder);
  for (const [name, lines] of Object.entries({ ...shop(), ...town(), ...bank() }))
    writeFileSync(path.join(folder, name), `${lines.join('\n')}\n`);
}

if (import.meta.filename === process.argv[1]) {
  const folder = path.resolve(process.argv[2] ?? path.join('out', 'examples'));
  await writeExampleFiles(folder);
  console.log(`The example files are in ${folder}`);
}
