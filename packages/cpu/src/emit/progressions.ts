// Finds the integers whose lanes are `first + lane * stride`. `linear.ts` emits the tests that confirm it at run time.
import type { Operation, Value } from '@sdk/compiler/ir';

export interface Progression {
  /** Absent where it is known only at run time. */
  readonly stride: number | undefined;
  /** Its tests fail only at edges. Otherwise they may fail for whole launches, and the other path must be fast too. */
  readonly likely: boolean;
  /** It needs no test at all. */
  readonly certain: boolean;
}

const MOST_STRIDE = 2 ** 24;
const MODULAR = ['add', 'subtract', 'multiply', 'wrap'];

/** `shapeOf` gives nothing for a varying value that is no progression. */
export function progressionOf(
  operation: Operation,
  lanes: number,
  shapeOf: (value: Value) => Progression | 'uniform' | undefined,
): Progression | undefined {
  if (operation.type !== 'i32' && operation.type !== 'i64') return undefined;
  const operands = operation.operands.slice(operation.operator === 'select' ? 1 : 0);
  const shapes: Progression[] = [];
  for (const operand of operands) {
    const shape = shapeOf(operand);
    if (!shape) return undefined;
    shapes.push(shape === 'uniform' ? { stride: 0, likely: true, certain: true } : shape);
  }
  const [a, b = 0] = [shapes[0]!.stride, shapes.length > 1 ? (shapes[1]!.stride ?? Number.NaN) : 0];
  const found = strideOf(operation, operands, a ?? Number.NaN, b, lanes);
  if (!found) return undefined;
  const stride = Math.abs(found.stride) <= MOST_STRIDE ? found.stride + 0 : undefined;
  const certain = MODULAR.includes(operation.operator) && shapes.every((shape) => shape.certain);
  return { stride, likely: found.likely && shapes.every(({ likely }) => likely), certain };
}

/** NaN stands for a stride known only at run time. */
function strideOf({ operator, type }: Operation, operands: readonly Value[], a: number, b: number, lanes: number) {
  const likely = (stride: number) => ({ stride, likely: true });
  const speculative = (stride: number) => ({ stride, likely: false });
  const fixed = operands[a === 0 ? 0 : 1];
  const known = fixed?.kind === 'constant' ? Number(fixed.bits) : Number.NaN;
  const moving = a === 0 ? b : a;
  const oneMoves = (a === 0 || b === 0) && !Number.isNaN(moving);
  /** Lanes ascend in 32 bits, so the two ends say what lies between. */
  const ascends = oneMoves && moving > 0 && type === 'i32';
  const reach = moving * (lanes - 1);

  if (operator === 'select') {
    if (a === 0 && b === 0) return undefined;
    return a === b || oneMoves ? speculative(moving) : undefined;
  }
  if (a === 0 && b === 0) return likely(0);
  switch (operator) {
    case 'add':
      return likely(a + b);
    case 'subtract':
      return likely(a - b);
    case 'multiply':
      return a === 0 || b === 0 ? likely(moving * known) : undefined;
    case 'wrap':
    case 'extendSigned':
    case 'extendUnsigned':
      return likely(a);
    case 'minSigned':
    case 'maxSigned':
    case 'minUnsigned':
    case 'maxUnsigned':
      return oneMoves ? likely(moving) : undefined;
    case 'and':
    case 'or':
    case 'xor': {
      if (!ascends) return undefined;
      if (Number.isNaN(known)) return speculative(moving);
      const passed = operator === 'and' ? known : ~known;
      if ((passed & ~(passed + 1)) >>> 0 >= reach) return speculative(moving);
      return operator !== 'xor' && (~passed & (passed - 1)) >>> 0 >= reach ? speculative(0) : undefined;
    }
    case 'shiftRightSigned':
    case 'shiftRightUnsigned':
      return ascends && b === 0 && !(2 ** known <= reach) ? speculative(0) : undefined;
    case 'divideSigned':
    case 'divideUnsigned':
    case 'remainderSigned':
    case 'remainderUnsigned':
      return ascends && b === 0 && !(known <= reach) ? speculative(operator.startsWith('divide') ? 0 : a) : undefined;
    default:
      return undefined;
  }
}
