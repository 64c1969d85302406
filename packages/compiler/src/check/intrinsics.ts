// The functions that are one IR statement. Those that begin with `__` are for the library alone.
import type { AtomicOperator, ImageQuery, RangeQuery } from '../ir/index.js';
import type { Token } from '../preprocess/token.js';
import type { Context } from './context.js';
import { coerce, commonScalar, convert, quote } from './conversions.js';
import type { ByFamily } from './operators.js';
import type { Expression } from './tree.js';
import { INT, PRIVATE, pointerTo, SCALARS, UINT, ULONG, VOID } from './types.js';

export interface IntrinsicRule {
  readonly arity: number;
  check(context: Context, at: Token, args: readonly Expression[]): Expression;
}

const misused = (context: Context, at: Token, args: readonly Expression[]) =>
  context.fail(at, `'${at.text}' cannot take ${args.map(({ type }) => quote(type)).join(' and ')}`);

const range = (query: RangeQuery): IntrinsicRule => ({
  arity: 1,
  check: (context, at, [dimension]) => ({
    kind: 'rangeQuery',
    type: ULONG,
    at,
    query,
    dimension: coerce(context, dimension!, UINT),
  }),
});

const synchronization = (kind: 'barrier' | 'fence'): IntrinsicRule => ({
  arity: 1,
  check: (context, at, [flags]) => ({ kind, type: VOID, at, flags: coerce(context, flags!, UINT) }),
});

const operation = (arity: 1 | 2, operators: ByFamily): IntrinsicRule => ({
  arity,
  check(context, at, args) {
    const [left, right] = [args[0]!, args.at(-1)!];
    if (left.type.kind !== 'scalar' || right.type.kind !== 'scalar') return misused(context, at, args);
    const type = commonScalar(left.type, right.type);
    const operator = operators[type.family] ?? misused(context, at, args);
    if (arity === 1) return { kind: 'unary', type, at, operator, operand: convert(left, type) };
    return { kind: 'binary', type, at, operator, left: convert(left, type), right: convert(right, type) };
  },
});

const atomic = (signed: AtomicOperator, unsigned = signed): IntrinsicRule => ({
  arity: signed === 'compareExchange' ? 3 : 2,
  check(context, at, args) {
    const [pointer, ...values] = args;
    const type = pointer!.type.kind === 'pointer' ? pointer!.type.target : VOID;
    if (type.kind !== 'scalar' || type.family === 'float' || type.size < 4) return misused(context, at, args);
    const operator = type.family === 'signed' ? signed : unsigned;
    return {
      kind: 'atomic',
      type,
      at,
      operator,
      args: [pointer!, ...values.map((value) => coerce(context, value, type))],
    };
  },
});

const image = (query: ImageQuery['query'] | 'data'): IntrinsicRule => ({
  arity: 1,
  check(context, at, args) {
    if (args[0]!.type.kind !== 'image') return misused(context, at, args);
    const type = query === 'data' ? pointerTo(SCALARS.uchar, { ...PRIVATE, space: 'global' }) : INT;
    return { kind: 'imageQuery', type, at, query, image: args[0]! };
  },
});

export const INTRINSICS: ReadonlyMap<string, IntrinsicRule> = new Map(
  Object.entries<IntrinsicRule>({
    get_work_dim: { arity: 0, check: (_, at) => ({ kind: 'dimensions', type: UINT, at }) },
    get_global_id: range('globalId'),
    get_local_id: range('localId'),
    get_group_id: range('groupId'),
    get_global_size: range('globalSize'),
    get_local_size: range('localSize'),
    get_num_groups: range('groupCount'),
    get_global_offset: range('offset'),
    barrier: synchronization('barrier'),
    mem_fence: synchronization('fence'),
    read_mem_fence: synchronization('fence'),
    write_mem_fence: synchronization('fence'),

    __sqrt: operation(1, { float: 'sqrt' }),
    __fabs: operation(1, { float: 'abs' }),
    __floor: operation(1, { float: 'floor' }),
    __ceil: operation(1, { float: 'ceil' }),
    __trunc: operation(1, { float: 'trunc' }),
    __rint: operation(1, { float: 'nearest' }),
    __min: operation(2, { float: 'min', signed: 'minSigned', unsigned: 'minUnsigned' }),
    __max: operation(2, { float: 'max', signed: 'maxSigned', unsigned: 'maxUnsigned' }),
    __clz: operation(1, { signed: 'countLeadingZeros', unsigned: 'countLeadingZeros' }),
    __popcount: operation(1, { signed: 'countOnes', unsigned: 'countOnes' }),

    __atomic_add: atomic('add'),
    __atomic_sub: atomic('subtract'),
    __atomic_and: atomic('and'),
    __atomic_or: atomic('or'),
    __atomic_xor: atomic('xor'),
    __atomic_min: atomic('minSigned', 'minUnsigned'),
    __atomic_max: atomic('maxSigned', 'maxUnsigned'),
    __atomic_xchg: atomic('exchange'),
    __atomic_cmpxchg: atomic('compareExchange'),

    __image_data: image('data'),
    __image_extent0: image('extent0'),
    __image_extent1: image('extent1'),
    __image_extent2: image('extent2'),
    __image_order: image('channelOrder'),
    __image_type: image('channelType'),
  }),
);
