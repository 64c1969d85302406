import { compile, link } from '@sdk/compiler';
import { verifyKernel } from '@sdk/compiler/ir';

export const FEATURES = ['fp64', 'images', 'int64-atomics', 'printf'];

export function sourceUnit(text, settings = {}) {
  return { text, name: '/src/main.cl', includeDirs: [], headers: {}, defines: [], flags: [], ...settings };
}

export function compileText(text, { features = FEATURES, files = {}, target = {}, ...settings } = {}) {
  return compile(sourceUnit(text, settings), { features: new Set(features), ...target }, (path) => files[path]);
}

/** Also lowers and verifies every kernel. */
export function build(text, settings) {
  const program = link([compileText(text, settings)]);
  for (const { name } of program.signatures) verifyKernel(program.lower(name));
  return program;
}

export function failureOf(work) {
  try {
    work();
  } catch (error) {
    if (error.name === 'ComputeError') return error;
    throw error;
  }
  throw new Error('The build should have failed');
}

export const inKernel = (body) => `kernel void k(global int *out, int n) { ${body} }`;
