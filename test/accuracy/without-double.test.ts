// WGSL has no double, so the float functions must not lean on it.
import { compile, link } from '@sdk/compiler';
import { printKernel } from '@sdk/compiler/ir';
import { expect, test } from 'vitest';
import { FUNCTIONS } from './functions.js';

test('every float function builds for a device without double', () => {
  const expressions = FUNCTIONS.flatMap(({ results }) => Object.keys(results));
  const text = `kernel void run(global float *out, global half *halves, float x, float y, float z, int n) {
    float whole;
    int count;
    ${expressions.map((expression, index) => `out[${index}] = ${expression};`).join('\n')}
    vstore_half_rtz(vload_half(0, halves) * x, 1, halves);
  }`;
  const unit = { text, name: '<source>', includeDirs: [], headers: {}, defines: [], flags: [] };
  const printed = printKernel(link([compile(unit, { features: new Set() }, () => undefined)]).lower('run'));
  expect(printed).toContain('f32');
  expect(printed).not.toContain('f64');
});
