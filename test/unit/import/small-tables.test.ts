// A few rows give little to guess from. " / " stands for a line break.
import { describe, expect, it } from 'vitest';
import { lines, pairsOf, useImporter } from '../../support/importing.ts';

const { load, refusal } = useImporter();

function reads(kind, cases) {
  it.each(cases)('%s', async (text, expected, warning?) => {
    const { rows, record } = await load(lines(text), { kind });
    expect(pairsOf({ rows, record })).toBe(expected);
    const warnings = record.report.warnings.filter((text) => !/as the rating/.test(text));
    expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });
}

describe('ratings', () =>
  reads('ratings', [
    ['a,x,4 / b,x,2', 'a x 4, b x 2'],
    ['u,i / a,x / a,y / b,z / b,x', 'a x, a y, b z, b x', /read as the header/],
    ['u,i / v,j', 'u i, v j', /may be a header/],
    ['u,i / ann,tea / bob,tea', 'ann tea, bob tea'],
    ['u,i,r / u,x,4 / b,i,2', 'u x 4, b i 2'],
    ['user,rating / a,4 / b,2', 'a 4, b 2', /"rating" was taken as the item/],
    ['u,i,r,t / 1,2,4,881250949', '1 2 4'],
    ['who,what / ann,tea / ann,jam', 'who what, ann tea, ann jam', /may be a header/],
    ['0,1,2 / 1,10,4.0 / 2,10,3.5', '1 10 4, 2 10 3.5'],
    ['0,1,2 / 1,10,4.5 / 2,10,3', '0 1 2, 1 10 4.5, 2 10 3', /may be a header/],
    ['0,1,2 / 1,10,4 / 2,10,3', '0 1 2, 1 10 4, 2 10 3', /may be a header/],
    ['0,1,3 / 1,10,4', '0 1 3, 1 10 4'],
    ['Report,Q1,2024 / item,user,rating / x,a,4 / x,b,3', 'a x 4, b x 3'],
    ['MovieLens,2018,9 / userId,movieId,rating / 1,7,4', '1 7 4'],
    ['1,7,4 / user,item,rating / 2,7,3', '1 7 4, 2 7 3'],
    ['#,user,item,rating / 1,a,x,4 / 2,b,x,2', 'a x 4, b x 2'],
    ['# user item / 1 7 4 / 2 7 2', '1 7 4, 2 7 2'],
    ['No.,Person,Thing,Grade / 1,a,x,4 / 2,b,x,2', 'a x 4, b x 2', /position alone/],
    ['  user item rating / 0 a x 4 / 1 b x 2', 'a x 4, b x 2'],
    ['user,item,weight,rating / a,x,0.5,4', 'a x 4'],
    ['"user,item,rating" / "a,""x,y"",4" / "b,x,2"', 'a x,y 4, b x 2'],
    ['a,x,4;; / "b,""x"",2";;', 'a x 4, b x 2'],
    ['a;x;4, / b;x;2,', 'a x 4, b x 2'],
    ['a,\tx,\t4 / b,\tx,\t2', 'a x 4, b x 2'],
    ['a,x,4,p|q|r|s|t / b,x,2,p|q|r|s|t', 'a x 4, b x 2'],
    ['a x 4.125 / b x 3', 'a x 4.125, b x 3'],
    ["'a','x',4", "'a' 'x' 4", /all of "'a'" is the id/],
    ['a,my graph [1],4 / b,%MatrixMarket x,2', 'a my graph [1] 4, b %MatrixMarket x 2'],
  ]));

describe('graphs', () =>
  reads('graph', [
    ['a b / b c / c a', 'a b, b c, c a'],
    ['a b / c d / d e', 'a b, c d, d e'],
    [`a b${' / c d / d e'.repeat(6)}`, `a b${', c d, d e'.repeat(6)}`],
    ['src dst / a b', 'a b'],
    ['u v / a b / b c', 'a b, b c', /read as the header/],
    ['u v / w x / x y', 'u v, w x, x y', /may be a header/],
    ['v,w / 1,2', '1 2'],
    ['u,v, / ann,bob,', 'ann bob'],
    [',who,whom / 0,a,b / 1,c,d', 'a b, c d'],
    ['Exported data / u v / ann bob', 'ann bob'],
    ['Source:,lab / Rows:,2 / 0,1 / 1,2', '0 1, 1 2'],
    ['1::2 / Made by the export tool', '1 2'],
    ['cat dog / parent child / dog cow', 'cat dog, parent child, dog cow'],
    ['1 2 / 2 3 / 3 1 / The end', '1 2, 2 3, 3 1, The end', /line 4 .* may be a footer/],
    ['1,2 / 2,3 / 3,1 / Rows,3', '1 2, 2 3, 3 1, Rows 3', /may be a footer/],
    ['1 a / 2 b / 3 a / 4 c', '1 a, 2 b, 3 a, 4 c'],
    ['Target,Weight / a,1.5 / b,2', '1.5 a, 2 b', /"Weight" was taken as the source/],
    ['i,j / 1,2', '1 2'],
    ['u v w / a b 1 / b u 2', 'a b 1, b u 2'],
    ['_c0,_c1 / a,b / b,c', 'a b, b c'],
    ['Von;Nach / a;b / b;c', 'a b, b c', /read as the header/],
    ['start end / end middle / middle start', 'start end, end middle, middle start', /may be a header/],
    ['parent child / child friend', 'child friend', /may be data/],
    ['from,to / to,from', 'to from'],
    ['node1,node2 / node2,node3', 'node1 node2, node2 node3'],
    ['a -- b / c -- d', 'a b, c d'],
    ['a,knows,b / b,likes,c', 'a b, b c'],
    ['0,a,b / 1,b,c', 'a b, b c'],
    ['0 1 1 7 / 1 2 1 8 / 2 0 1 9', '0 1 1, 1 2 1, 2 0 1'],
    ['a - b / b - c', 'a b, b c'],
    ['std::a,std::b / std::b,std::c', 'std::a std::b, std::b std::c'],
    ['sp|P1 sp|P2 / sp|P2 sp|P3', 'sp|P1 sp|P2, sp|P2 sp|P3'],
    ['1, 2, 1 / 2, 1, 1', '1 2 1, 2 1 1'],
    ['1| 2| 1 / 2| 1| 1', '1 2 1, 2 1 1'],
    ['t 2 1 / v 0 / v 1 / e 0 1', '0 1'],
    ['*Vertices 2 / *Edges / 1 2 1,5', '1 2 1.5'],
    ['My graph / # mine / %%MatrixMarket matrix coordinate pattern general / 2 2 1 / 1 2', '1 2'],
    ['1 x 1 / 2 y 1', '1 x 1, 2 y 1'],
    ['Lee, Ann\tRay, Bob / Ray, Bob\tLi, Cy', 'Lee, Ann Ray, Bob, Ray, Bob Li, Cy'],
    ['1 2,x / 2 3,x', '1 2 x, 2 3 x', /"1 2" was read as one id/],
    ['v 1 2 / v 2 3', 'v 1 2, v 2 3'],
  ]));

describe('JSON as one value', () =>
  reads(
    'ratings',
    [
      '{"user":["a","b"],"item":["x","y"],"rating":[4,2]}',
      '{"user":{"0":"a","1":"b"},"item":{"0":"x","1":"y"},"rating":{"0":4,"1":2}}',
      '{"0":{"user":"a","item":"x","rating":4},"1":{"user":"b","item":"y","rating":2}}',
      '{"columns":["user","item","rating"],"index":[0,1],"data":[["a","x",4],["b","y",2]]}',
      '{ /  "count": 2, /  "data": [ /   {"user":"a","item":"x","rating":4}, /   {"user":"b","item":"y","rating":2} /  ] / }',
      '[["item","user","rating"],["x","a",4],["y","b",2]]',
    ].map((text) => [text, 'a x 4, b y 2']),
  ));

it.each([
  ['0,a,x,4 / 1,b,x,2', 'ratings', /counts the rows/],
  ['0,1,10,4 / 1,1,11,2 / 2,2,10,3 / 3,2,12,5', 'ratings', /counts the rows/],
  ['881250949,a,x,4 / 881250950,b,x,2', 'ratings', /looks like times/],
  ['a,x,3,5 / b,x,4,0', 'ratings', /decimal comma/],
  ['{"a":{"x":4,"y":2},"b":{"x":3}}', 'ratings', /not a table/],
  ["{'user': 'a', 'item': 'x', 'rating': 4}", 'ratings', /Python values/],
  ['(1, 2) / (2, 3)', 'graph', /Python values/],
  ['# export / <graphml><graph a="b"/></graphml>', 'graph', /XML with other text/],
  ['t # 0 / e 1 2 / e 2 3', 'graph', /without its v lines/],
  ['t,#,0 / v,0,A / v,1,B / e,0,1', 'graph', /saved as CSV/],
  ['nodedef>name VARCHAR,label VARCHAR / a,Ann', 'graph', /GDF/],
  ['4 3 / 0 1 / 1 2 / 2 3', 'graph', /those of the vertices and the edges/],
  ['user,age,title,rating / a,30,Up,4', 'ratings', /"age" is named as a measure/],
])('does not misread %s', async (text, kind, message) => {
  expect(await refusal(lines(text), { kind })).toMatchObject({
    code: 'input',
    message: expect.stringMatching(message),
  });
});
