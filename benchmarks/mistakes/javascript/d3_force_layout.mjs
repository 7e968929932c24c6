import assert from 'node:assert/strict';
import * as d3 from 'd3';

const nodes = ['a', 'b', 'c'].map((id) => ({ id }));
const links = [{ source: 'a', target: 'b' }, { source: 'b', target: 'c' }];
const simulation = d3.forceSimulation(nodes)
  .force('link', d3.forceLink(links).id((d) => d.id).distance(40))
  .force('charge', d3.forceManyBody().strength(-30))
  .force('center', d3.forceCenter(100, 100)).stop().tick(300);
assert.equal(links[0].source, nodes[0]);
assert.ok(Math.abs(d3.mean(nodes, (d) => d.x) - 100) < 1);
assert.equal(simulation.find(nodes[1].x, nodes[1].y).id, 'b');
