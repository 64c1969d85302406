// Simplifies a kernel with what a launch's shape tells about it.
import type { ImageQuery, Kernel, Query, Value } from '@sdk/compiler/ir';
import { type Builder, simplify } from '@sdk/compiler/passes';
import { MOST_WORK_GROUP_SIZE } from '../device.js';
import { alignUp, rootOfParameter } from '../layout.js';
import { type LaunchShape, MOST_LANES } from '../variant.js';

export function specialize(kernel: Kernel, shape: LaunchShape): Kernel {
  return simplify(kernel, (query, builder) =>
    query.kind === 'query' ? answerQuery(query, builder, shape) : answerImageQuery(query, builder, shape),
  );
}

/** Ranges take in the idle lanes past a row's end, because a whole gang's addresses are computed from them. */
function answerQuery(query: Query, builder: Builder, shape: LaunchShape): Value | undefined {
  if (query.query === 'sampler') return builder.constant('i32', shape.settings[query.index]![0]!);
  if (query.type === 'i32') return undefined;
  const size = shape.local?.[query.index];
  const within = (low: number, high: number) => {
    if (low === high) return builder.constant('i64', low);
    const narrow = builder.instruction(query.query + query.index, { ...query, type: 'i32', range: [low, high] });
    return builder.operation('extendSigned', 'i64', narrow);
  };
  if (query.query === 'localSize') return within(size ?? 1, size ?? MOST_WORK_GROUP_SIZE);
  if (query.query === 'localId')
    return within(0, alignUp(size ?? MOST_WORK_GROUP_SIZE, shape.groupWidths[query.index]!) - 1);
  if (shape.wide) return undefined;
  if (query.query === 'groupId') return within(0, Math.floor((2 ** 31 - MOST_LANES) / (size ?? 1)) - 1);
  return within(query.query === 'globalId' || query.query === 'offset' ? 0 : 1, 2 ** 31 - 1);
}

function answerImageQuery({ query, image }: ImageQuery, builder: Builder, shape: LaunchShape): Value | undefined {
  if (query !== 'channelOrder' && query !== 'channelType') return undefined;
  const setting = (index: number) =>
    builder.constant('i32', shape.settings[index]?.[Number(query === 'channelType')] ?? 0);
  if (image.kind === 'root' && image.object.kind === 'parameter') return setting(image.object.index);
  return shape.settings.reduce<Value>(
    (other, _, index) => {
      const isThis = builder.operation('equal', 'bool', image, builder.constant('i32', rootOfParameter(index)));
      return builder.operation('select', 'i32', isThis, setting(index), other);
    },
    builder.constant('i32', 0),
  );
}
