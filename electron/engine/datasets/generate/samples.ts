// Two small invented datasets, the same on every machine, with enough structure to be worth analysing.
import type { Scope } from '../../../common/backend/scope.ts';
import type { DatasetKind, DatasetRecord } from '../../../common/dataset.ts';
import { withHost } from '../../devices/native/host.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { writeNewDataset } from '../../project/storage/new-dataset.ts';
import {
  writeDataset,
  type AttributeColumn,
  type DatasetContents,
  type Texts,
} from '../../project/storage/write-dataset.ts';

type Rows = Omit<DatasetContents, 'id' | 'name' | 'kind'>;
const titleStarts =
  'Silent,Last,Crimson,Hollow,Distant,Broken,Golden,Winter,Paper,Midnight,Salt,Iron,Second,Restless,Glass'.split(
    ',',
  );
const titleEndsByGenre = {
  Drama: ['Orchard', 'Letters', 'Harvest', 'Inheritance'],
  Comedy: ['Picnic', 'Lodger', 'Honeymoon', 'Bake Sale'],
  Thriller: ['Alibi', 'Ledger', 'Informant', 'Checkpoint'],
  'Science fiction': ['Orbit', 'Signal', 'Colony', 'Parallax'],
  Adventure: ['Compass', 'Crossing', 'Summit', 'Caravan'],
  Horror: ['Cellar', 'Marsh', 'Lullaby', 'Scarecrow'],
};
const fields = ['Databases', 'Graphics', 'Learning', 'Networks', 'Theory'];
const FIELD_ATTRIBUTE = 'field';
const USERS = 900;
const PAPERS = 1500;

/** The Park–Miller generator: uniform between 0 and 1. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function textsOf(texts: string[]): Texts {
  return { length: texts.length, get: (code) => texts[code]! };
}

function numbered(prefix: string, length: number): Texts {
  return { length, get: (code) => `${prefix}-${String(code + 1).padStart(4, '0')}` };
}

function codesOf(scope: Scope, codes: number[]): MappedArray<'int32'> {
  return scope.own(MappedArray.from('int32', Int32Array.from(codes)));
}

/** A rating is the film's quality, plus the user's generosity and taste for its genre and mood, plus noise. */
function filmRatings(scope: Scope): Rows {
  const random = seededRandom(20_011);
  const bell = (spread: number): number => (random() + random() + random() - 1.5) * 2 * spread;
  const genres = Object.keys(titleEndsByGenre);
  const films = Object.values(titleEndsByGenre).flatMap((ends, genre) =>
    ends.flatMap((end) =>
      titleStarts.map((start) => ({
        title: `The ${start} ${end}`,
        genre,
        quality: bell(0.4),
        mood: bell(1),
        fame: 0.03 + 0.5 * random() ** 4,
      })),
    ),
  );
  const [from, to, values]: [number[], number[], number[]] = [[], [], []];
  for (let user = 0; user < USERS; user++) {
    const [generosity, mood, keenness] = [bell(0.35), bell(0.4), 0.4 + 2 * random() ** 2];
    const taste = genres.map(() => bell(0.55));
    films.forEach((film, item) => {
      if (random() > film.fame * keenness * (1 + taste[film.genre]! / 2)) return;
      const liking = 3.3 + film.quality + generosity + taste[film.genre]! + mood * film.mood + bell(0.45);
      from.push(user);
      to.push(item);
      values.push(Math.min(5, Math.max(0.5, Math.round(liking * 2) / 2)));
    });
  }
  const codes = codesOf(
    scope,
    films.map(({ genre }) => genre),
  );
  return {
    from: codesOf(scope, from),
    to: codesOf(scope, to),
    value: scope.own(MappedArray.from('float32', Float32Array.from(values))),
    ids: { users: numbered('viewer', USERS), items: textsOf(films.map(({ title }) => title)) },
    attributes: [{ owner: 'items', name: 'genre', type: 'text', codes, texts: textsOf(genres) }],
  };
}

/** Each paper cites a few earlier ones, mostly of its own field, and copies some of their references. */
function paperCitations(scope: Scope): Rows {
  const random = seededRandom(70_001);
  const below = (bound: number): number => Math.floor(random() * bound);
  const fieldOf = Array.from({ length: PAPERS }, () => Math.floor(random() ** 1.4 * fields.length));
  const references: number[][] = [[]];
  for (let paper = 1; paper < PAPERS; paper++) {
    const cited = new Set<number>();
    for (let wanted = 1 + below(2); wanted > 0; wanted--) {
      let source = below(paper);
      while (fieldOf[source] !== fieldOf[paper] && random() < 0.95) source = below(paper);
      cited.add(source);
      for (const older of references[source]!) if (random() < 0.42) cited.add(older);
    }
    references.push([...cited]);
  }
  const label: AttributeColumn = {
    owner: 'vertices',
    name: FIELD_ATTRIBUTE,
    type: 'text',
    codes: codesOf(scope, fieldOf),
    texts: textsOf(fields),
  };
  return {
    from: codesOf(
      scope,
      references.flatMap((cited, paper) => cited.map(() => paper)),
    ),
    to: codesOf(scope, references.flat()),
    ids: { vertices: numbered('paper', PAPERS) },
    attributes: [label],
  };
}

/** `folder` is the project's working folder. */
export function writeSample(folder: string, kind: DatasetKind, name: string): Promise<DatasetRecord> {
  return writeNewDataset(folder, (arrays, id) =>
    withHost(undefined, (host, scope) => {
      const rows = kind === 'ratings' ? filmRatings(scope) : paperCitations(scope);
      const record = writeDataset(host, arrays, { ...rows, id, name, kind });
      return kind === 'graph' ? { ...record, labelAttribute: FIELD_ATTRIBUTE } : record;
    }),
  );
}
