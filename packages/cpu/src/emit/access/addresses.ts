// Every lane's address for one access, with the tests that make it safe to touch them all.
import type { MemoryAccess, Value } from '@sdk/compiler/ir';
import { match } from '@sdk/compiler/passes';
import { FAULT, MARGIN } from '../../layout.js';
import { type Expression, i32, i64, immediate, op, select } from '../../wasm/expression.js';
import { type Gang, type Linear, times, type Vector, words } from '../gang.js';
import { linearOf, reachOf } from '../linear.js';
import { packBits } from '../masks.js';
import { scalarOf, vectorOf } from '../values.js';
import { narrowLanes, scaleLanes } from '../vector-operations.js';
import { isProved, lowWord, splitOffset } from './offsets.js';
import type { Region } from './region.js';
import type { Addresses } from './words.js';

/** If none of `doubts` is true, each active lane has its own address, and no lane's lies outside the memory. */
export interface Attempt {
  readonly doubts: readonly Expression[];
  /** The distance between neighbouring lanes, if it is a constant. */
  readonly step: number | undefined;
  /** How many bytes outside the object an idle lane's address may lie. */
  readonly overhang: number;
  addresses(): Addresses;
}

/** For an offset that is uniform or a progression: two tests cover all lanes. */
export function spacedAddresses(gang: Gang, access: MemoryAccess, region: Region): Attempt {
  const { code } = gang;
  const { base, limit, spread, laneStride } = region;
  const [moving, fixed] = splitOffset(gang, access, spread);
  const linear = linearOf(gang, moving);
  const { first, stride } = linear;
  const step = typeof stride === 'number' && typeof laneStride === 'number' ? stride * spread + laneStride : undefined;
  const doubts = [...linear.doubts];
  const reach = stride === 0 ? 0 : Math.abs(step ?? Infinity) * gang.lanes;
  const overhang = isProved(access) && reach < MARGIN / 4 ? reach : undefined;
  if (overhang === undefined) {
    const wide = isProved(access) ? widen(gang, linear, fixed / spread) : linear;
    if (typeof stride !== 'number' && !isProved(access))
      doubts.push(op('i64.ge_u', op('i64.add', stride, 2 ** 32), 2 ** 33));
    doubts.push(op('i64.ge_u', wide.first, limit));
    if (stride !== 0) doubts.push(op('i64.ge_u', op('i64.add', wide.first, reachOf(gang, wide)), limit));
  }
  const start = () => code.let(op('i32.add', base, op('i32.mul', lowWord(first), spread)));

  const addresses = (): Addresses => {
    const each = [start()];
    if (step !== undefined) return { stride: step, at: (lane) => [each[0]!, fixed + lane * step] };
    const narrow = typeof stride === 'number' ? i32(stride) : lowWord(stride);
    const distance = code.let(op('i32.add', op('i32.mul', narrow, spread), laneStride));
    for (let lane = 1; lane < gang.lanes; lane++) each.push(code.let(op('i32.add', each.at(-1)!, distance)));
    return { stride: undefined, at: (lane) => [each[lane]!, fixed] };
  };
  return { doubts, step, overhang: overhang ?? 0, addresses };
}

function widen({ code }: Gang, { first, stride, doubts }: Linear, extra: number): Linear {
  return {
    first: code.let(op('i64.extend_i32_u', op('i32.add', first, extra))),
    stride: typeof stride === 'number' ? stride : code.let(op('i64.extend_i32_s', stride)),
    doubts,
  };
}

/** Points idle lanes to bytes that nothing reads, so that a store needs no branch for each lane. */
export function divert({ code, lanes, mask, thread }: Gang, addresses: Addresses): Addresses {
  const spare = code.let(op('i32.add', thread, FAULT.spare));
  const each = times(lanes, (lane) =>
    code.let(select(op('i32.and', mask, 1 << lane), op('i32.add', ...addresses.at(lane)), spare)),
  );
  return { stride: undefined, at: (lane) => [each[lane]!, 0] };
}

/** An offset as `start + index * scale`, where a lane whose index is at most `most` has that value exactly. */
interface Indexed {
  readonly start: Expression;
  readonly index: Vector;
  readonly scale: number;
  readonly most: number;
}

/** For any offset. Indices are clamped into the object, and it is a doubt if that changed an active lane. */
export function scatteredAddresses(gang: Gang, access: MemoryAccess, region: Region): Attempt {
  const { code } = gang;
  const { base, limit, spread, laneStride } = region;
  const { start, index, scale, most } = asIndexed(gang, access.offset) ?? asWhole(gang, access.offset);
  const last = op('i64.sub', op('i64.sub', limit, start), 1);
  const room = code.let(scale === 1 ? last : op('i64.div_u', last, scale));
  const bound = code.let(op('i32x4.splat', op('i32.wrap_i64', select(op('i64.lt_u', room, most), room, most))));
  const clamped = index.map((register) => code.let(op('i32x4.min_u', register, bound)));
  const doubts: Expression[] = [];
  if (!isProved(access)) {
    const inside = packBits(clamped.map((register, at) => op('i32x4.eq', register, index[at]!)));
    doubts.push(op('i64.ge_u', start, limit), op('i32.ne', op('i32.and', inside, gang.mask), gang.mask));
  }

  const addresses = (): Addresses => {
    const origin = code.let(op('i32x4.splat', op('i32.add', base, op('i32.mul', op('i32.wrap_i64', start), spread))));
    const registers = scaleLanes(gang, clamped, scale * spread).map((each) => code.let(op('i32x4.add', each, origin)));
    const each = times(gang.lanes, (lane) => {
      const own = immediate('i32x4.extract_lane', [lane % 4], registers[lane >> 2]!);
      return code.let(typeof laneStride === 'number' ? own : op('i32.add', own, op('i32.mul', laneStride, lane)));
    });
    return { stride: undefined, at: (lane) => [each[lane]!, typeof laneStride === 'number' ? lane * laneStride : 0] };
  };
  return { doubts, step: undefined, overhang: 0, addresses };
}

function asIndexed(gang: Gang, offset: Value): Indexed | undefined {
  const { code, shapes } = gang;
  if (offset.type === 'i32') return { start: i64(0), index: vectorOf(gang, offset), scale: 1, most: 2 ** 32 - 1 };
  const uniform: [Value, number][] = [];
  const varying: [Value, number][] = [];
  const collect = (value: Value, scale: number): void => {
    const inside = (operator: 'add' | 'multiply') => (shapes.lazy.has(value) ? match(value, operator) : undefined);
    const [factor, by] = inside('multiply') ?? [];
    const product = by?.kind === 'constant' ? scale * Number(by.bits) : 0;
    if (!shapes.varying.has(value)) uniform.push([value, scale]);
    else if (product > 0 && product < 2 ** 24) collect(factor!, product);
    else if (inside('add')) for (const term of inside('add')!) collect(term, scale);
    else varying.push([value, scale]);
  };
  collect(offset, 1);
  const [term, scale] = varying[0]!;
  const signed = match(term, 'extendSigned');
  const narrow = signed ?? match(term, 'extendUnsigned');
  if (varying.length > 1 || !narrow || !shapes.lazy.has(term)) return undefined;
  const terms = uniform.map(([value, by]) => op('i64.mul', scalarOf(gang, value), by));
  const start = code.let(terms.reduce((sum, each) => op('i64.add', sum, each), i64(0)));
  return { start, index: vectorOf(gang, narrow[0]!), scale, most: 2 ** (signed ? 31 : 32) - 1 };
}

/** An offset past 32 bits becomes all ones, which no object reaches. */
function asWhole(gang: Gang, offset: Value): Indexed {
  const wide = vectorOf(gang, offset);
  const high = narrowLanes(wide, [1, 3, 5, 7]);
  const zero = words(gang, () => 0);
  const index = narrowLanes(wide).map((low, at) => gang.code.let(op('v128.or', low, op('i32x4.ne', high[at]!, zero))));
  return { start: i64(0), index, scale: 1, most: 2 ** 32 - 2 };
}
