/** For each meaning, the names that headers give it, best first, without case, spaces or punctuation. */
const names = {
  user: [
    /^(user|usr|u)(id|idx|index|no|key)?$/,
    /^(customer|cust|reviewer|visitor|member|client|account|profile|person|listener|reader|player|rater|steam)(id|no)?$/,
    /^(username|login|session(id)?|(nutzer|benutzer|kunde|utilisateur|usuario|utente)(id)?|id(user|usuario))$/,
  ],
  item: [
    /^(item|i)(id|idx|index|no|key)?$/,
    /^(movie|product|artist|book|song|track|game|business|anime|article|video|film|recipe|joke|app|news|content|course|venue|place|hotel|restaurant|beer|album|show|work|m|p)(id|no)$|^(asin|isbn|sku|stockcode)$/,
    /^(movie|product|artist|book|song|track|game|business|anime|article|video|film|recipe|joke|album|item)(name|title)?$/,
    /^(parentasin|artikel|produkt|produit|producto|pelicula|prodotto)(id)?$/,
  ],
  source: [
    /^(source|src|from)(node|vertex|user)?(id)?$/,
    /^(start|orig|origin|head|subject|sender|follower|citing|parent|truster|trustor)(node|vertex)?(id)?$/,
    /^(node|vertex|id|user|userid|protein|gene|character|person|author|v|n)(1|a)(id)?$|^u$/,
  ],
  target: [
    /^(target|tgt|dst|dest|destination|to)(node|vertex|user)?(id)?$/,
    /^(end|tail|object|receiver|recipient|followee|followed|friend|cited|child|trustee|neighbou?r)(node|vertex)?(id)?$/,
    /^(node|vertex|id|user|userid|protein|gene|character|person|author|v|n)(2|b)(id)?$|^v$/,
  ],
  value: [
    /^ratings?$/,
    /^weight$/,
    /^((book|user|movie|item|star|review|my|overall)(rating|score)|ratingvalue|stars?|score|overall|rate|edgeweight)$/,
    /^(value|val|count|plays|(play|listen|view|click)count|clicks|views|preference|strength|quantity|hours|playtime|bewertung|wertung|note|voto|calificacion|puntuacion|gewicht)$/,
    /^[rw]$/,
  ],
  time: [
    /^(timestamp|time|unixreviewtime|unixtime|epoch|datetime|ts)(ms|s|utc)?$/,
    /^(date|(created|rated|updated|reviewed)(at|on)?|(review|event|rating|invoice|order|purchase)(time|date)|when|datum|zeit|fecha)$/,
  ],
  /** Numbers that say nothing of liking. */
  measure: [/^(price|cost|age|year)$/],
  key: [/^(id|(node|vertex|entity)(id)?|key)$/],
  name: [
    /^(name|title|displayname)$/,
    /^(movie|item|product|artist|book|song|track|game|user|node|full|screen)(name|title)$/,
    /^label$/,
  ],
  label: [/^(label|class|category|type|group|kind|relation|genres?)$/],
};
export type Meaning = keyof typeof names;

/** For a reader that runs elsewhere. */
export function namePatterns(meaning: Meaning): string[] {
  return names[meaning].map(({ source }) => source);
}

const TYPE_SUFFIX = /:(token|float)(_seq)?$/;

/** Without RecBole's `:type`. */
export function columnTitle(cell: string): string {
  return cell.replace(TYPE_SUFFIX, '').replace(/\s+/g, ' ').trim();
}

export function normalName(cell: string): string {
  return columnTitle(cell)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** 0 for the surest name of that meaning; −1 for none of them. A unit in brackets is ignored. */
export function nameRank(cell: string, meaning: Meaning): number {
  if (cell.length > 64) return -1;
  const name = normalName(cell.replace(/(?<=\w)\s*[([].*[)\]]$/, ''));
  return names[meaning].findIndex((pattern) => pattern.test(name));
}

/** Whether a cell is one of the usual names for a column of ids. */
export function isSureName(cell: string): boolean {
  return (
    cell.length > 1 &&
    (['user', 'item', 'source', 'target'] as const).some((meaning) => nameRank(cell, meaning) === 0)
  );
}

/** Whether a cell is more likely a column's name than an id. Single letters are not. */
export function isKnownName(cell: string): boolean {
  if (TYPE_SUFFIX.test(cell)) return true;
  return cell.length > 1 && (Object.keys(names) as Meaning[]).some((meaning) => nameRank(cell, meaning) >= 0);
}

/** "nameOrig" and "Interactor A" have two words each, and so has "protein1". */
export function wordsOf(name: string): string[] {
  const spaced = name.slice(0, 200).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  return spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

/** "source" and "target" are not here: programs write them over undirected edges too. */
const ONE_WAY_NAMES = [
  ['from', 'to'],
  ['sender', 'receiver recipient beneficiary'],
  ['payer', 'payee beneficiary'],
  ['debtor debit', 'creditor credit'],
  ['origin orig originator', 'destination dest beneficiary'],
  ['caller', 'callee'],
  ['citing', 'cited'],
  ['follower', 'followee followed'],
  ['parent', 'child'],
].map((ends) => ends.map((words) => words.split(' ')));

/** Whether the names say that an arc leads from the first column to the second. */
export function namesArc(from: string, to: string): boolean {
  const words = [wordsOf(from), wordsOf(to)];
  return ONE_WAY_NAMES.some((ends) =>
    ends.every((known, side) => known.some((word) => words[side]!.includes(word))),
  );
}

/** The words that say what a column's ids are of. */
export function nounsOf(name: string): string[] {
  return wordsOf(name).filter((word) => word.length > 3 && !/^(name|code|number|index)$/.test(word));
}

/** The pairs of names that differ only in a word for each end, such as from_account and to_account. */
export function twinColumns(names: string[]): { from: number; to: number }[] {
  const words = names.slice(0, 64).map(wordsOf);
  return words.flatMap((one, from) =>
    words.flatMap((other, to) => {
      const differing = [...one.keys()].filter((at) => one[at] !== other[at]);
      if (one.length < 2 || one.length !== other.length || differing.length !== 1) return [];
      const [first, second] = [one[differing[0]!]!, other[differing[0]!]!];
      const directed = first.length > 1 && nameRank(first, 'source') >= 0 && nameRank(second, 'target') >= 0;
      // A third makes it a series, such as item1, item2 and item3.
      const third = one.with(differing[0]!, first === '1' ? '3' : 'c').join();
      const isPair = ['12', 'ab'].includes(first + second) && !words.some((name) => name.join() === third);
      return directed || isPair ? { from, to } : [];
    }),
  );
}

/** Whether a header's names account for both ids of a row, in its first `columns`. */
export function namesBothEnds(names: string[], columns = 64): boolean {
  const has = (...meanings: Meaning[]): boolean =>
    names.slice(0, columns).some((name) => meanings.some((meaning) => nameRank(name, meaning) >= 0));
  return (
    (has('user', 'source') && has('item', 'target')) || twinColumns(names).some(({ to }) => to < columns)
  );
}
