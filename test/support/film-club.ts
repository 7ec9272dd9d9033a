// A small table with a plain structure: each user keeps to one shelf of films.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { seeded } from './seeded.ts';

export const FORMULA = '=1+1';
export const MARKUP = '<img src=x>';
const SHELF = 12;
const shelves = [
  { stem: 'Space', genres: 'Sci-Fi|Action' },
  { stem: 'Cowboy', genres: 'Western|Action' },
  { stem: 'Amélie', genres: 'Romance' },
];

/** `s0` to `s11`, `c0` to `c11` and `a0` to `a11`. Ann has `s0` to `s7`, and not `s10` or `s11`, the odd names. */
export const films = shelves.flatMap(({ stem, genres }, shelf) =>
  Array.from({ length: SHELF }, (_, at) => ({
    id: `${stem[0].toLowerCase()}${at}`,
    title: (shelf === 0 && { 10: FORMULA, 11: MARKUP }[at]) || `${stem} ${at}, The`,
    genres,
    year: 1990 + at,
    shelf,
  })),
);

/** Returns the words of a `weft` command that name the data and its two side tables. */
export function writeFilmClub(folder) {
  const random = seeded(5);
  const users = Array.from({ length: 90 }, (_, at) => [`u${at}`, at === 0 ? 'Ann Lee' : `Member ${at}`]);
  const ratings = users.flatMap(([user], at) =>
    films
      .filter(({ shelf }, film) => (at === 0 ? film < 8 : shelf === at % 3 && random() < 0.75))
      .map(({ id }) => [user, id, 3 + Math.floor(3 * random())]),
  );
  const write = (name, header, rows) => {
    writeFileSync(path.join(folder, name), [header, ...rows.map((row) => row.join(','))].join('\n'));
    return path.join(folder, name);
  };
  const described = films.map(({ id, title, genres, year }) => [id, `"${title}"`, genres, year]);
  return [
    write('ratings.csv', 'user,item,rating', ratings),
    ...['--item-table', write('films.csv', 'item,title,genres,year', described)],
    ...['--user-table', write('members.csv', 'user,name', users)],
  ];
}
