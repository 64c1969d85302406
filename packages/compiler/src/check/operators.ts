// Arithmetic, comparison and logic, on operands that are already values.
import type { Operator } from '../ir/index.js';
import { constantValues } from '../lower/constants.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import {
  coerce,
  commonScalar,
  convert,
  isNullPointer,
  literal,
  promoted,
  quote,
  requireCondition,
} from './conversions.js';
import type { Expression } from './tree.js';
import {
  elementOf,
  INT,
  integersLike,
  isComplete,
  isInteger,
  isNumeric,
  LONG,
  lengthOf,
  type Numeric,
  type Pointer,
  type Scalar,
  sameType,
  sizeOf,
  type Type,
  ULONG,
  VOID,
  vectorOf,
} from './types.js';

/** The IR's operator for each family of types that has one. */
export type ByFamily = Partial<Record<Scalar['family'], Operator>>;

const integers = (signed: Operator, unsigned = signed): ByFamily => ({ signed, unsigned });
const numbers = (operator: Operator): ByFamily => ({ ...integers(operator), float: operator });
const LESS: ByFamily = { ...integers('lessSigned', 'lessUnsigned'), float: 'less' };
const LESS_EQUAL: ByFamily = { ...integers('lessEqualSigned', 'lessEqualUnsigned'), float: 'lessEqual' };

const ARITHMETIC: Readonly<Record<string, ByFamily>> = {
  '+': numbers('add'),
  '-': numbers('subtract'),
  '*': numbers('multiply'),
  '/': { ...integers('divideSigned', 'divideUnsigned'), float: 'divide' },
  '%': integers('remainderSigned', 'remainderUnsigned'),
  '&': integers('and'),
  '|': integers('or'),
  '^': integers('xor'),
  '<<': integers('shiftLeft'),
  '>>': integers('shiftRightSigned', 'shiftRightUnsigned'),
};

const COMPARISONS: Readonly<Record<string, ByFamily>> = {
  '==': numbers('equal'),
  '!=': numbers('notEqual'),
  '<': LESS,
  '>': LESS,
  '<=': LESS_EQUAL,
  '>=': LESS_EQUAL,
};

export function checkBinary(
  context: Context,
  at: Token,
  symbol: string,
  left: Expression,
  right: Expression,
): Expression {
  const result =
    symbol === '&&' || symbol === '||'
      ? logical(context, at, symbol, left, right)
      : left.type.kind === 'pointer' || right.type.kind === 'pointer'
        ? onPointers(context, at, symbol, left, right)
        : onNumbers(context, at, symbol, left, right);
  return result ?? context.fail(at, `'${symbol}' cannot take ${quote(left.type)} and ${quote(right.type)}`);
}

/** A scalar beside a vector may not outrank its components. A constant may, since drivers differ over those. */
function commonNumeric(left: Expression, right: Expression): Numeric | undefined {
  const [a, b] = [left.type, right.type];
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  if (a.kind === 'scalar' && b.kind === 'scalar') return commonScalar(a, b);
  if (a.kind === 'scalar') return commonNumeric(right, left);
  if (b.kind === 'vector') return a === b ? a : undefined;
  if ((a.element.family === 'float') !== (b.family === 'float')) return b.family === 'float' ? undefined : a;
  return b.size <= a.element.size || constantValues(right) ? a : undefined;
}

function onNumbers(
  context: Context,
  at: Token,
  symbol: string,
  left: Expression,
  right: Expression,
): Expression | undefined {
  if (symbol === '<<' || symbol === '>>') return shift(at, symbol, left, right);
  const type = commonNumeric(left, right);
  const operator = type && (ARITHMETIC[symbol] ?? COMPARISONS[symbol]!)[elementOf(type).family];
  if (!operator) return undefined;
  if ((symbol === '/' || symbol === '%') && isInteger(type) && right.kind === 'constant' && !right.value)
    context.reporter.warn(at, 'division by zero');
  const operands = { at, operator, left: convert(left, type), right: convert(right, type) };
  const flushes = context.settings.options.flushSubnormals && elementOf(type).name === 'float';
  if (symbol in ARITHMETIC) return { kind: 'binary', type, flushes, ...operands };
  const result = type.kind === 'vector' ? integersLike(type, 'signed') : INT;
  return { kind: 'compare', type: result, swapped: symbol[0] === '>', ...operands };
}

function shift(at: Token, symbol: string, left: Expression, right: Expression): Expression | undefined {
  if (!isNumeric(left.type) || !isNumeric(right.type) || elementOf(right.type).family === 'float') return undefined;
  if (right.type.kind === 'vector' && right.type.length !== lengthOf(left.type)) return undefined;
  const type = left.type.kind === 'scalar' ? promoted(left.type) : left.type;
  const { family, size } = elementOf(type);
  const operator = ARITHMETIC[symbol]![family];
  let count = convert(right, type);
  // The IR reduces a count modulo 32, which is too wide for narrower components.
  if (size < 4)
    count = {
      kind: 'binary',
      type,
      at,
      operator: 'and',
      left: count,
      right: convert(literal(at, INT, size * 8 - 1), type),
    };
  return operator && { kind: 'binary', type, at, operator, left: convert(left, type), right: count };
}

function logical(
  context: Context,
  at: Token,
  symbol: string,
  left: Expression,
  right: Expression,
): Expression | undefined {
  if (left.type.kind === 'vector' || right.type.kind === 'vector') {
    const type = commonNumeric(left, right);
    if (!type) return undefined;
    const truth = (operand: Expression) => checkBinary(context, at, '!=', convert(operand, type), literal(at, INT, 0));
    return checkBinary(context, at, symbol[0]!, truth(left), truth(right));
  }
  const kind = symbol === '&&' ? 'and' : 'or';
  // A chain grows in place, so that a long one takes linear time and makes no deep tree.
  const operands = left.kind === kind ? (left.operands as Expression[]) : [requireCondition(context, left)];
  operands.push(requireCondition(context, right));
  return { kind, type: INT, at, operands };
}

function strideOf(context: Context, at: Token, { target }: Pointer): number {
  if (target !== VOID && !isComplete(target))
    context.fail(at, `a pointer to the incomplete type ${quote(target)} cannot step`);
  return sizeOf(target);
}

function onPointers(
  context: Context,
  at: Token,
  symbol: string,
  left: Expression,
  right: Expression,
): Expression | undefined {
  const [pointer, other] = left.type.kind === 'pointer' ? [left, right] : [right, left];
  const type = pointer.type as Pointer;
  if (symbol in COMPARISONS) {
    if (other.type.kind !== 'pointer' && !isInteger(other.type)) return undefined;
    const common = commonPointer(left, right);
    const bits = (operand: Expression) => convert(coerce(context, operand, common), ULONG);
    return onNumbers(context, at, symbol, bits(left), bits(right));
  }
  if (isInteger(other.type) && (symbol === '+' || (symbol === '-' && pointer === left))) {
    const stride = strideOf(context, at, type) * (symbol === '+' ? 1 : -1);
    return { kind: 'advance', type, at, pointer, index: convert(other, LONG), stride };
  }
  if (symbol !== '-' || !sameType(left.type, right.type)) return undefined;
  const offset = (operand: Expression): Expression => ({ kind: 'byteOffset', type: LONG, at, operand });
  const bytes = checkBinary(context, at, '-', offset(left), offset(right));
  return checkBinary(context, at, '/', bytes, literal(at, LONG, strideOf(context, at, type)));
}

/** At least one operand is a pointer. */
function commonPointer(left: Expression, right: Expression): Type {
  const [a, b] = [left.type, right.type];
  if (a.kind !== 'pointer' || (b.kind === 'pointer' && isNullPointer(left))) return b;
  if (b.kind !== 'pointer' || isNullPointer(right)) return a;
  const [first, second] = [a.qualifiers, b.qualifiers];
  const qualifiers = { ...first, const: first.const || second.const, volatile: first.volatile || second.volatile };
  return { kind: 'pointer', target: b.target === VOID ? VOID : a.target, qualifiers };
}

export function checkUnary(context: Context, at: Token, operand: Expression): Expression {
  const zero = literal(at, INT, 0);
  if (at.text === '!') {
    if (operand.type.kind === 'vector') return checkBinary(context, at, '==', operand, zero);
    return { kind: 'not', type: INT, at, operand: requireCondition(context, operand) };
  }
  const float = isNumeric(operand.type) && elementOf(operand.type).family === 'float';
  if (!isNumeric(operand.type) || (float && at.text === '~'))
    context.fail(at, `'${at.text}' cannot take ${quote(operand.type)}`);
  const type = operand.type.kind === 'scalar' ? promoted(operand.type) : operand.type;
  if (at.text === '+') return { kind: 'convert', type, at, operand };
  if (at.text === '-' && !float) return checkBinary(context, at, '-', convert(zero, type), operand);
  return { kind: 'unary', type, at, operator: float ? 'negate' : 'not', operand: convert(operand, type) };
}

export function checkConditional(
  context: Context,
  at: Token,
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
): Expression {
  const [a, b] = [whenTrue.type, whenFalse.type];
  let type: Type | undefined = commonNumeric(whenTrue, whenFalse);
  if (condition.type.kind === 'vector') {
    const { element, length } = condition.type;
    if (type?.kind === 'scalar') {
      // Scalars are not promoted here, since they must be as wide as the condition's components.
      const narrow = [a, b].find((arm) => isInteger(arm) && sizeOf(arm) === element.size && element.size < 4);
      type = vectorOf(isInteger(type) && narrow?.kind === 'scalar' ? narrow : type, length);
    }
    if (
      element.family === 'float' ||
      type?.kind !== 'vector' ||
      type.length !== length ||
      type.element.size !== element.size
    )
      context.fail(at, `a condition of ${quote(condition.type)} cannot choose between ${quote(a)} and ${quote(b)}`);
  } else {
    requireCondition(context, condition);
    if (a === VOID || b === VOID) type = VOID;
    else if (a.kind === 'pointer' || b.kind === 'pointer') type = commonPointer(whenTrue, whenFalse);
    else type ??= sameType(a, b) ? a : context.fail(at, `'?:' cannot choose between ${quote(a)} and ${quote(b)}`);
  }
  const arms = { whenTrue: coerce(context, whenTrue, type), whenFalse: coerce(context, whenFalse, type) };
  return { kind: 'conditional', type, at, condition, ...arms };
}
