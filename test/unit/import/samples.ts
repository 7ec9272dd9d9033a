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
