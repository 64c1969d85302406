// Every lane's address for one access, with the tests that make it safe to touch them all.
import type { MemoryAccess, Value } from '@sdk/compiler/ir';
import { isInBounds, match, rangeOf } from '@sdk/compiler/passes';
import { type Expression, i32, i64, immediate, op, select } from '../../wasm/expression.js';
import { type Gang, times, type Vector, words } from '../gang.js';
import { linearOf, reachOf } from '../linear.js';
import { packBits } from '../masks.js';
import { scalarOf, vectorOf } from '../values.js';
import { narrowLanes } from '../vector-operations.js';
import type { Region } from './region.js';
import type { Addresses } from './words.js';

/** If none of `doubts` is true, each active lane has its own address, and every lane's lies inside the object. */
export interface Attempt {
  readonly doubts: readonly Expression[];
  addresses(): Addresses;
}

/** For an offset that is uniform or a progression: two tests cover all lanes. */
export function spacedAddresses(gang: Gang, access: MemoryAccess, region: Region): Attempt {
  const { code } = gang;
  const { base, limit, spread, laneStride } = region;
  const linear = linearOf(gang, access.offset);
  const { first, stride } = linear;
  const doubts = [...linear.doubts];
  if (!isInBounds(access)) {
    if (typeof stride !== 'number') doubts.push(op('i64.ge_u', op('i64.add', stride, 2 ** 32), 2 ** 33));
    doubts.push(op('i64.ge_u', first, limit));
    if (stride !== 0) doubts.push(op('i64.ge_u', op('i64.add', first, reachOf(gang, linear)), limit));
  }
  const addresses = (): Addresses => {
    const start = code.let(op('i32.add', base, op('i32.mul', op('i32.wrap_i64', first), spread)));
    if (typeof stride === 'number' && typeof laneStride === 'number') {
      const step = stride * spread + laneStride;
      return { stride: step, at: (lane) => [start, lane * step] };
    }
    const narrow = typeof stride === 'number' ? i32(stride) : op('i32.wrap_i64', stride);
    const step = code.let(op('i32.add', op('i32.mul', narrow, spread), laneStride));
    const each = [start];
    for (let lane = 1; lane < gang.lanes; lane++) each.push(code.let(op('i32.add', each.at(-1)!, step)));
    return { stride: undefined, at: (lane) => [each[lane]!, 0] };
  };
  return { doubts, addresses };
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
  const room = code.let(op('i64.div_u', op('i64.sub', op('i64.sub', limit, start), 1), scale));
  const bound = code.let(op('i32x4.splat', op('i32.wrap_i64', select(op('i64.lt_u', room, most), room, most))));
  const clamped = index.map((register) => code.let(op('i32x4.min_u', register, bound)));
  const inside = packBits(clamped.map((register, at) => op('i32x4.eq', register, index[at]!)));
  const doubts = [op('i64.ge_u', start, limit)];
  if (!isInBounds(access) || !isNatural(access.offset))
    doubts.push(op('i32.ne', op('i32.and', inside, gang.mask), gang.mask));

  const addresses = (): Addresses => {
    const origin = code.let(op('i32.add', base, op('i32.mul', op('i32.wrap_i64', start), spread)));
    const each = times(gang.lanes, (lane) => {
      const own = immediate('i32x4.extract_lane', [lane % 4], clamped[lane >> 2]!);
      const address = op('i32.add', origin, op('i32.mul', own, scale * spread));
      return code.let(laneStride === 0 ? address : op('i32.add', address, op('i32.mul', i32(lane), laneStride)));
    });
    return { stride: undefined, at: (lane) => [each[lane]!, 0] };
  };
  return { doubts, addresses };
}

/** An extension of a 32-bit offset, which `asIndexed` takes whole. */
const isNatural = (offset: Value) => match(offset, 'extendSigned') !== undefined && rangeOf(offset)[0] >= 0;

function asIndexed(gang: Gang, offset: Value): Indexed | undefined {
  const { code, shapes } = gang;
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
