// What a launch's shape tells about the work-item functions, and where the rest comes from.
import type { ImageQuery, Query, Value } from '@sdk/compiler/ir';
import type { Builder } from '@sdk/compiler/passes';
import { ENTRY, entryWord, LAUNCH, type LaunchShape } from '../variant.js';
import { rootOfParameter } from './banks.js';

const MOST = 2 ** 31 - 1;

/** For `simplify`: constants, and 32-bit queries whose ranges let `size_t` arithmetic shrink too. */
export function answerQuery(query: Query | ImageQuery, builder: Builder, shape: LaunchShape): Value | undefined {
  if (query.kind === 'imageQuery') {
    const part = ['channelOrder', 'channelType'].indexOf(query.query);
    if (part < 0) return undefined;
    return byImage(query.image, builder, shape, (_, format) => builder.constant('i32', format[part]!));
  }
  const { index } = query;
  const argument = shape.args[index];
  if (query.query === 'sampler') return builder.constant('i32', argument?.kind === 'sampler' ? argument.bits : 0);
  if (query.query === 'dimensions') return builder.constant('i32', shape.dimensions);
  if (query.type === 'i32') return undefined;

  const size = shape.local[index]!;
  const within = (low: number, high: number) => {
    if (low === high || index >= shape.dimensions) return builder.constant('i64', low);
    const narrow = builder.instruction(query.query + index, { ...query, type: 'i32', range: [low, high] });
    return builder.operation('extendSigned', 'i64', narrow);
  };
  if (query.query === 'localSize') return builder.constant('i64', size);
  if (query.query === 'localId') return within(0, size - 1);
  if (shape.wide) return undefined;
  if (query.query === 'offset') return within(0, shape.offset ? MOST : 0);
  if (query.query === 'groupId') return within(0, Math.floor(MOST / size) - 1);
  return within(query.query === 'globalId' ? 0 : 1, MOST);
}

/** Leaves only the 32-bit `localId` and `groupId`. `word` reads the launch block. */
export function lowerQuery(query: Query, builder: Builder, shape: LaunchShape, word: (index: number) => Value): Value {
  const { type, index } = query;
  const apply = (operator: 'add' | 'multiply', a: Value, b: Value) => builder.operation(operator, type, a, b);
  const widen = (value: Value) => (type === 'i64' ? builder.operation('extendUnsigned', type, value) : value);
  const id = (name: 'localId' | 'groupId') =>
    widen(builder.instruction(name + index, { kind: 'query', type: 'i32', query: name, index }));
  const size = builder.constant(type, shape.local[index]!);
  const offset = () => {
    if (!shape.offset) return builder.constant(type, 0);
    const low = widen(word(LAUNCH.offset + index));
    if (type === 'i32') return low;
    return apply(
      'add',
      low,
      apply('multiply', widen(word(LAUNCH.offsetHigh + index)), builder.constant(type, 2 ** 32)),
    );
  };
  switch (query.query) {
    case 'globalId':
      return apply('add', apply('add', apply('multiply', id('groupId'), size), id('localId')), offset());
    case 'globalSize':
      if (type === 'i32') return word(LAUNCH.globalSize + index);
      return apply('multiply', widen(word(LAUNCH.groupCount + index)), size);
    case 'groupCount':
      return widen(word(LAUNCH.groupCount + index));
    case 'offset':
      return offset();
    default:
      return id(query.query as 'localId' | 'groupId');
  }
}

export function lowerExtent(query: ImageQuery, builder: Builder, shape: LaunchShape, word: (index: number) => Value) {
  return byImage(query.image, builder, shape, (index) => word(entryWord(index) + ENTRY[query.query as 'extent0']));
}

/** The value of whichever parameter `image` turns out to be. */
function byImage(
  image: Value,
  builder: Builder,
  { args }: LaunchShape,
  valueFor: (index: number, format: readonly number[]) => Value,
): Value {
  const known = image.kind === 'root' && image.object.kind === 'parameter' ? image.object.index : undefined;
  let chosen: Value | undefined;
  for (const [index, argument] of args.entries()) {
    if (argument?.kind !== 'memory' || !argument.format || index !== (known ?? index)) continue;
    const value = valueFor(index, argument.format);
    const isThis = () => builder.operation('equal', 'bool', image, builder.constant('i32', rootOfParameter(index)));
    chosen = chosen ? builder.operation('select', 'i32', isThis(), value, chosen) : value;
  }
  return chosen ?? builder.constant('i32', 0);
}
