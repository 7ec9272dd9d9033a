/** One graph in each format: 1–2 with the weight 2.5, 2–3, a loop on 3, and the lone vertex 4. */
export const graphSamples = {
  GraphML: `<?xml version="1.0"?>
<!-- not <gexf> -->
<graphml><key id="n" for="node" attr.name="name" attr.type="string"/><key id="w" for="edge" attr.name="weight"/>
<graph edgedefault="undirected">
<node id="1"><data key="n">Zoë &amp; co</data></node><node id="2"><data key="n"><![CDATA[Bob]]></data></node>
<node id="3"/><node id="4"/>
<edge source="1" target="2"><data key="w">2.5</data></edge>
<edge source="2" target="3"/>
<edge source="3" target="3"/>
</graph></graphml>`,
  GEXF: `<gexf><graph><attributes class="node"><attribute id="0" title="age" type="integer"><default>9</default></attribute></attributes>
<nodes><node id="1" label="Zoë &amp; co"><attvalues><attvalue for="0" value="30"/></attvalues></node><node id="2" label="Bob"/>
<node id="3" label="Cy"/><node id="4" label="Di"/></nodes><edges>
<edge source="1" target="2" weight="2.5"/>
<edge source="2" target="3"/>
<edge source="3" target="3"/>
</edges></graph></gexf>`,
  GML: `Creator "a [tool]"
graph
[ # comment
  node [ id 1 label "Zo&euml; &#38; co" graphics [ x 1.5 ] ]
  node [ id 2 label "Bob" note "two
lines" ] node [ id 3 ] node [ id 4 ]
  edge [ source 1 target 2 value 2.5 ]
  edge [ source 2 target 3 ]
  edge [ source 3 target 3 ]
]`,
  Pajek: `% comment
*Vertices 4
1 "Zoë & co" 0.1 0.2 ic Red
2 Bob
*Arcs
*Edges
1 2 2.5
2 3 c Blue
3 3`,
  'Matrix Market': `%%MatrixMarket matrix coordinate real symmetric
% comment
4 4 3
1 2 2.5
2 3 1D0
3 3 1`,
  'Labelled graph (t/v/e)': `t 4 3
v 1 0 1
v 2 0 2
v 3 7 1
v 4 7 0
e 1 2 2.5
e 2 3
e 3 3`,
};

/** One graph in the formats that have no line for each edge: 1–2 with the weight 2.5, 2–3, and the lone vertex 4. */
export const furtherSamples = {
  'Graphviz DOT': `/* a note */
strict graph "my graph" {
  rankdir = LR; node [shape=box]
  1 [label="Ann"]; 2; 3; 4 // alone
  1 -- 2 [weight=2.5]
  subgraph s { 2:port -- 3 };
}`,
  XGMML: `<?xml version="1.0"?>
<graph label="g" directed="0" xmlns="http://www.cs.rpi.edu/XGMML"><att name="selected" value="1" type="boolean"/>
<node id="1" label="Ann"><att name="age" value="30" type="integer"/><graphics x="1" y="2"><att name="z" value="0"/></graphics></node>
<node id="2" label="Bob"><att name="tags" type="list"><att value="a"/><att value="b"/></att></node>
<node id="3" label="Cy"/><node id="4" label="Di"/>
<edge source="1" target="2"><att name="weight" value="2.5" type="real"/></edge>
<edge source="2" target="3"/>
</graph>`,
  'JSON graph': `{"directed": false, "multigraph": false, "graph": {},
"nodes": [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}, {"id": 3}, {"id": 4}],
"links": [{"source": 1, "target": 2, "weight": 2.5}, {"source": 2, "target": 3}]}`,
  METIS: '% a comment\n4 2 001\n2 2.5\n1 2.5 3 1\n2 1\n\n',
  DIMACS: 'c a comment\np edge 4 2\ne 1 2 2.5\ne 2 3 1\n',
  LGL: '# 1\n2 2.5\n# 2\n3 1\n# 4\n',
  LEDA: 'LEDA.GRAPH\nvoid\ndouble\n-2\n# vertices\n4\n|{}|\n|{}|\n|{}|\n|{}|\n2\n1 2 0 |{2.5}|\n2 3 0 |{1}|\n',
};

/** A `.npy` file as NumPy writes it. `values` is a typed array, or a word. */
export function npyOf(values, description = `|S${values.length}`) {
  const shape = typeof values === 'string' ? '' : `${values.length},`;
  const header = `{'descr': '${description}', 'fortran_order': False, 'shape': (${shape}), }`.padEnd(117);
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'),
    Buffer.from(values.buffer ?? values),
  ]);
}

/** The arrays that SciPy's save_npz writes for [[0, 5, 0], [4, 0, 2]], in each layout. */
export function sparseArrays(layout) {
  const int32 = (...numbers) => npyOf(Int32Array.from(numbers), '<i4');
  const data = (...numbers) => npyOf(BigInt64Array.from(numbers, BigInt), '<i8');
  return {
    'format.npy': npyOf(layout),
    'shape.npy': data(2, 3),
    ...{
      csr: { 'indptr.npy': int32(0, 1, 3), 'indices.npy': int32(1, 0, 2), 'data.npy': data(5, 4, 2) },
      csc: { 'indptr.npy': int32(0, 1, 2, 3), 'indices.npy': int32(1, 0, 1), 'data.npy': data(4, 5, 2) },
      coo: { 'row.npy': int32(0, 1, 1), 'col.npy': int32(1, 0, 2), 'data.npy': data(5, 4, 2) },
    }[layout],
  };
}
