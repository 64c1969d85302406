import { Code } from './code.js';
import { immediate, op } from './expression.js';
import { encodeModule } from './module.js';

let known: boolean | undefined;

/** Whether the engine has relaxed SIMD, and its multiply-add rounds once. An engine must keep to its choice. */
export function engineFuses(): boolean {
  known ??= probe();
  return known;
}

function probe(): boolean {
  const code = new Code(['f64', 'f64', 'f64'], ['f64']);
  const fused = op('f64x2.relaxed_madd', ...code.parameters.map((parameter) => op('f64x2.splat', parameter)));
  code.return([immediate('f64x2.extract_lane', [0], fused)]);
  const bytes = encodeModule([code], ['run']);
  if (!WebAssembly.validate(bytes)) return false;
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports;
  return (run as (...operands: number[]) => number)(1 + 2 ** -30, 1 - 2 ** -30, -1) === -(2 ** -60);
}
