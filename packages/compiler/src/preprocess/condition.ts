import type { Reporter } from '../diagnostics.js';
import { LIMITS } from '../limits.js';
import { readCharacter, readInteger } from './literals.js';
import { PRECEDENCE } from './precedence.js';
import type { Token } from './token.js';

interface Integer {
  readonly value: bigint;
  readonly unsigned: boolean;
}

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  '||': (a, b) => a !== 0n || b !== 0n,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << BigInt.asUintN(7, b),
  '>>': (a, b) => a >> BigInt.asUintN(7, b),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b ? a / b : 0n),
  '%': (a, b) => (b ? a % b : 0n),
};

function integer(value: bigint | boolean, unsigned: boolean): Integer {
  if (typeof value === 'boolean') return { value: BigInt(value), unsigned: false };
  return { value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), unsigned };
}

/** Evaluates the expanded tokens of an `#if`, in 64 bits. */
export function evaluateCondition(directive: Token, tokens: readonly Token[], reporter: Reporter): boolean {
  let next = 0;
  let depth = 0;

  const accept = (text: string) => tokens[next]?.text === text && ++next > 0;
  const fail = (due: string) => reporter.abandon(tokens[next] ?? directive, `expected ${due} in #${directive.text}`);

  function nested(read: (live: boolean) => Integer, live: boolean): Integer {
    if (++depth > LIMITS.nesting) reporter.fatal(directive, `#if is nested more than ${LIMITS.nesting} deep`);
    const result = read(live);
    depth--;
    return result;
  }

  // `live` is false in an operand that is not evaluated, where dividing by zero is no error.
  function conditional(live: boolean): Integer {
    const test = binary(1, live);
    if (!accept('?')) return test;
    const whenTrue = nested(conditional, live && test.value !== 0n);
    if (!accept(':')) fail("':'");
    const whenFalse = nested(conditional, live && test.value === 0n);
    return integer((test.value ? whenTrue : whenFalse).value, whenTrue.unsigned || whenFalse.unsigned);
  }

  function binary(loosest: number, live: boolean): Integer {
    let left = unary(live);
    for (let token = tokens[next]; token && (PRECEDENCE.get(token.text) ?? 0) >= loosest; token = tokens[next]) {
      const operator = token.text;
      next++;
      const decided = operator === (left.value ? '||' : '&&');
      const right = binary(PRECEDENCE.get(operator)! + 1, live && !decided);
      if (live && !right.value && (operator === '/' || operator === '%')) reporter.abandon(token, 'division by zero');
      const unsigned = left.unsigned || (right.unsigned && operator !== '<<' && operator !== '>>');
      const value = OPERATIONS[operator]!(integer(left.value, unsigned).value, integer(right.value, unsigned).value);
      left = integer(value, unsigned);
    }
    return left;
  }

  function unary(live: boolean): Integer {
    const token = tokens[next] ?? fail('a value');
    if (accept('(')) {
      const inner = nested(conditional, live);
      return accept(')') ? inner : fail("')'");
    }
    if (accept('+') || accept('-') || accept('~') || accept('!')) {
      const { value, unsigned } = nested(unary, live);
      return integer({ '+': value, '-': -value, '~': ~value }[token.text] ?? !value, unsigned);
    }
    let result: Integer;
    if (token.kind === 'name') result = integer(token.text === 'true', false);
    else if (token.kind === 'character') result = integer(BigInt(readCharacter(token, reporter)), false);
    else {
      const { value, unsigned } = readInteger(token, reporter) ?? fail('an integer');
      result = integer(value, unsigned || value >= 2n ** 63n);
    }
    next++;
    return result;
  }

  const { value } = conditional(true);
  if (next < tokens.length) fail('an operator');
  return value !== 0n;
}
