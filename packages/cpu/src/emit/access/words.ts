// Moves words of 1, 2, 4 or 8 bytes between memory and registers, for every lane. Loads may read up to 16 bytes past
// what they use, which the heap leaves room for. Stores write exactly their own bytes.
import { type Expression, type Local, memory, op, shuffle } from '../../wasm/expression.js';
import { type Gang, times, type Vector, words } from '../gang.js';

/** The address of each lane's first word. */
export interface Addresses {
  /** The distance between neighbouring lanes, if it is a constant. */
  readonly stride: number | undefined;
  at(lane: number): readonly [address: Expression, offset: number];
}

/** Each lane has `count` words of `size` bytes, `step` bytes apart. Narrow words are held in 32 bits. */
export interface WordLayout {
  readonly size: number;
  readonly count: number;
  readonly step: number;
  readonly signed: boolean;
}

function access(addresses: Addresses, name: string, lane: number, extra: number, value?: Expression, part?: number) {
  const [address, offset] = addresses.at(lane);
  return memory(`v128.${name}`, address, offset + extra, value ? [value] : [], part);
}

/** Rows of a 4 by 4 matrix become its columns. */
function transpose({ code }: Gang, [a, b, c, d]: readonly Expression[]): Expression[] {
  const pairs = (x: Expression, y: Expression) => [
    code.let(shuffle(x, y, [0, 4, 1, 5])),
    code.let(shuffle(x, y, [2, 6, 3, 7])),
  ];
  const [upper, lower] = [pairs(a!, b!), pairs(c!, d!)];
  return times(4, (index) => shuffle(upper[index >> 1]!, lower[index >> 1]!, index % 2 ? [1, 3] : [0, 2]));
}

/** How many of the remaining words to move at once. */
function groupSize({ size, step }: WordLayout, remaining: number, mayOverrun: boolean): number {
  if (step !== size || size < 4 || remaining < 2) return 1;
  return size === 4 && remaining >= (mayOverrun ? 3 : 4) ? 4 : 2;
}

export function loadWords(gang: Gang, addresses: Addresses, layout: WordLayout): Vector[] {
  const { size, count, step } = layout;
  const perRegister = size === 8 ? 2 : 4;
  const vectors = times(count, (): Local[] => []);
  for (let lane = 0; lane < gang.lanes; lane += perRegister)
    for (let word = 0; word < count; ) {
      const group = groupSize(layout, count - word, true);
      for (const register of loadGroup(gang, addresses, layout, group, lane, word * step))
        vectors[word++]?.push(gang.code.let(register));
    }
  return vectors;
}

function loadGroup(gang: Gang, addresses: Addresses, layout: WordLayout, group: number, first: number, extra: number) {
  const { size, signed } = layout;
  const { stride } = addresses;
  const load = (name: string, lane: number, into?: Expression, part?: number) =>
    access(addresses, name, first + lane, extra, into, part);
  const whole = (lane: number) => gang.code.let(load('load', lane));
  if (group === 4) return transpose(gang, times(4, whole));
  if (size === 8) {
    if (group === 1) return [stride === 8 ? whole(0) : load('load64_lane', 1, load('load64_zero', 0), 1)];
    const [a, b] = [whole(0), whole(1)];
    return [shuffle(a, b, [0, 2]), shuffle(a, b, [1, 3])];
  }
  if (group === 2 || (size === 4 && stride === 8)) {
    const pair = (lane: number) =>
      stride === 8 ? whole(lane) : gang.code.let(load('load64_lane', lane + 1, load('load64_zero', lane), 1));
    const [a, b] = [pair(0), pair(2)];
    return times(group, (word) => shuffle(a, b, [word, word + 2, word + 4, word + 6]));
  }
  const sign = signed ? 's' : 'u';
  if (stride === size && size === 4) return [load('load', 0)];
  if (stride === size && size === 2) return [load(`load16x4_${sign}`, 0)];
  const spare = 32 - 8 * size;
  const extended = (low: Expression) => [signed && spare ? op('i32x4.shr_s', op('i32x4.shl', low, spare), spare) : low];
  if (size < 4 && stride !== undefined && stride >= 0 && 3 * stride + size <= 16) {
    // A pick of 128 gives a zero byte.
    const picks = (lane: number) => (size === 1 ? 0x80808000 + lane * stride : 0x80800100 + lane * stride * 0x101);
    return extended(op('i8x16.swizzle', load('load', 0), words(gang, picks)));
  }
  if (stride === -4 && size === 4) {
    const reversed = whole(3);
    return [shuffle(reversed, reversed, [3, 2, 1, 0])];
  }
  let register: Expression = size === 4 ? load('load32_zero', 0) : words(gang, () => 0);
  for (let lane = size === 4 ? 1 : 0; lane < 4; lane++)
    register = load(`load${8 * size}_lane`, lane, register, (4 * lane) / size);
  return extended(register);
}

export function storeWords(gang: Gang, addresses: Addresses, layout: WordLayout, vectors: readonly Vector[]): void {
  const { size, count, step } = layout;
  const perRegister = size === 8 ? 2 : 4;
  for (let lane = 0; lane < gang.lanes; lane += perRegister)
    for (let word = 0, group = 0; word < count; word += group) {
      group = groupSize(layout, count - word, false);
      const registers = times(group, (index) => vectors[word + index]![lane / perRegister]!);
      storeGroup(gang, addresses, size, registers, lane, word * step);
    }
}

function storeGroup(gang: Gang, addresses: Addresses, size: number, registers: Local[], first: number, extra: number) {
  const { code } = gang;
  const { stride } = addresses;
  const put = (name: string, lane: number, value: Expression, part?: number) =>
    code.emit(access(addresses, name, first + lane, extra, value, part));
  const [a, b] = registers as [Local, Local?];
  if (registers.length === 4) {
    for (const [lane, row] of transpose(gang, registers).entries()) put('store', lane, row);
  } else if (b && size === 8) {
    for (const lane of [0, 1]) put('store', lane, shuffle(a, b, [lane, lane + 2]));
  } else if (b) {
    for (const lane of [0, 2]) {
      const pairs = code.let(shuffle(a, b, [lane, lane + 4, lane + 1, lane + 5]));
      if (stride === 8) put('store', lane, pairs);
      else for (const part of [0, 1]) put('store64_lane', lane + part, pairs, part);
    }
  } else if (stride === size && size >= 4) {
    put('store', 0, a);
  } else {
    for (let lane = 0; lane < (size === 8 ? 2 : 4); lane++)
      put(`store${8 * size}_lane`, lane, a, size < 4 ? (4 * lane) / size : lane);
  }
}
