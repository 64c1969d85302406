import { checkChoice, checkOptions } from '@sdk/library';
import { checkScalar, type Element, rangeOf, type Scalar, unsignedOf } from './elements.js';
import { checkText } from './expression.js';

export interface CustomOperation {
  /** An associative OpenCL C expression in `a` and `b`. For `reduce` it must also commute. */
  readonly combine: string;
  readonly identity: Scalar;
}

export type Operation = 'sum' | 'product' | 'min' | 'max' | CustomOperation;

/** Signed overflow is undefined in C, so integers are added and multiplied as unsigned ones, which wrap. */
function arithmetic(operator: string, { floating, size }: Element): string {
  const unsigned = unsignedOf(Math.max(size, 4)).name;
  return floating ? `a ${operator} b` : `(${unsigned})a ${operator} (${unsigned})b`;
}

const OPERATIONS = {
  sum: (element: Element) => ({ combine: arithmetic('+', element), identity: 0 }),
  product: (element: Element) => ({ combine: arithmetic('*', element), identity: 1 }),
  min: (element: Element) => ({
    combine: 'b < a || IS_NAN(b) ? b : a',
    identity: element.floating ? Infinity : rangeOf(element)[1],
  }),
  max: (element: Element) => ({
    combine: 'b > a || IS_NAN(b) ? b : a',
    identity: element.floating ? -Infinity : rangeOf(element)[0],
  }),
};

function literalOf(value: Scalar, { floating, size }: Element): string {
  if (!floating) return `${BigInt.asUintN(8 * size, BigInt(value))}${size === 8 ? 'ul' : 'u'}`;
  if (!Number.isFinite(value)) return String(value).toUpperCase();
  if (size === 4) return `${Math.fround(value as number).toExponential()}f`;
  return (value as number).toExponential();
}

/** Checks an operation, and gives the source of its `combine` and `IDENTITY`. */
export function readOperation(operation: Operation, element: Element, what: string): string {
  const { combine, identity } =
    typeof operation === 'object'
      ? checkCustom(operation, element, what)
      : OPERATIONS[checkChoice(operation, Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[], what)](element);
  return `#define IDENTITY ((Value)${literalOf(identity, element)})
#define IS_NAN(value) ${element.floating ? 'isnan(value)' : '0'}
Value combine(const Value a, const Value b) {
  return (
#line 1 "combine"
${combine}
  );
}`;
}

function checkCustom(operation: CustomOperation, element: Element, what: string): CustomOperation {
  checkOptions(operation, ['combine', 'identity'], what);
  const combine = checkText(operation.combine, `${what}.combine`);
  return { combine, identity: checkScalar(operation.identity, element, `${what}.identity`) };
}
