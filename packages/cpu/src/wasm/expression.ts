// Expression trees. A tree is evaluated where it is emitted, each time that it is emitted.
import { signedLeb, unsignedLeb } from './encoding.js';
import { opcode, type WasmType } from './opcodes.js';

/** `first` and `last` bound its life in the function's code, so that locals can share a slot. */
export interface Local {
  readonly type: WasmType;
  readonly id: number;
  first: number;
  last: number;
}

export interface Node {
  readonly type: WasmType | undefined;
  readonly code: readonly number[];
  readonly operands: readonly Expression[];
  readonly touchesMemory?: true;
}

export type Expression = Local | Node;

/** A number stands for an integer constant: `i64` beside an `i64`, and `i32` otherwise. */
export type Operand = Expression | number;

export function i32(value: number): Node {
  return { type: 'i32', code: [0x41, ...signedLeb(value | 0)], operands: [] };
}

export function i64(value: number | bigint): Node {
  return { type: 'i64', code: [0x42, ...signedLeb(BigInt.asIntN(64, BigInt(value)))], operands: [] };
}

/** Four 32-bit lanes. */
export function v128(words: readonly number[]): Node {
  return immediate('v128.const', [...new Uint8Array(Int32Array.from(words).buffer)]);
}

function expressions(operands: readonly Operand[]): Expression[] {
  const wide = operands.some((operand) => typeof operand === 'object' && operand.type === 'i64');
  return operands.map((operand) => (typeof operand === 'object' ? operand : wide ? i64(operand) : i32(operand)));
}

export function op(name: string, ...operands: Operand[]): Node {
  const { code, result } = opcode(name);
  return { type: result, code, operands: expressions(operands) };
}

/** An integer or float instruction of its first operand's type. */
export function typed(name: string, first: Expression, ...rest: Operand[]): Node {
  return op(`${first.type}.${name}`, first, ...rest);
}

export function immediate(name: string, bytes: readonly number[], ...operands: Expression[]): Node {
  const { code, result } = opcode(name);
  return { type: result, code: [...code, ...bytes], operands };
}

export function select(condition: Expression, whenTrue: Operand, whenFalse: Operand): Node {
  const arms = expressions([whenTrue, whenFalse]);
  return { type: arms[0]!.type, code: [0x1b], operands: [...arms, condition] };
}

/** Picks from the lanes of `a` and then `b`. The number of picks sets the lanes' width. */
export function shuffle(a: Expression, b: Expression, picks: readonly number[]): Node {
  const width = 16 / picks.length;
  const bytes = Array.from({ length: 16 }, (_, byte) => picks[Math.floor(byte / width)]! * width + (byte % width));
  return immediate('i8x16.shuffle', bytes, a, b);
}

/** A load, store or atomic at `address + offset`. A `_lane` instruction takes its vector and then its lane. */
export function memory(
  name: string,
  address: Expression,
  offset: number,
  values: Expression[] = [],
  lane?: number,
): Node {
  if (offset < 0) return memory(name, op('i32.add', address, offset), 0, values, lane);
  const alignment = name.includes('.atomic.') ? (name.startsWith('i64') ? 3 : 2) : 0;
  const bytes = [alignment, ...unsignedLeb(offset), ...(lane === undefined ? [] : [lane])];
  return { ...immediate(name, bytes, address, ...values), touchesMemory: true };
}

export function store(address: Expression, offset: number, value: Expression): Node {
  return memory(`${value.type}.store`, address, offset, [value]);
}
