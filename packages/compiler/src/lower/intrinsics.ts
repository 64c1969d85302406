import type { Intrinsic } from '../check/tree.js';
import { type AtomicOperator, constant, type Value } from '../ir/index.js';
import { type Builder, definitions } from './builder.js';
import type { Frame } from './frame.js';
import type { Address } from './memory.js';
import { pointedTo } from './places.js';

export function atomic(builder: Builder, address: Address, operator: AtomicOperator, values: readonly Value[]): Value {
  const element = values[0]!.type === 'i64' ? 'i64' : 'i32';
  return builder.emit({ kind: 'atomic', ...address, element, operator, values, results: definitions([element]) })
    .results[0]!;
}

export function lowerIntrinsic(frame: Frame, intrinsic: Intrinsic): readonly Value[] {
  const { builder } = frame;
  switch (intrinsic.kind) {
    case 'dimensions':
      return [builder.emit({ kind: 'query', type: 'i32', query: 'dimensions', index: 0 })];
    case 'rangeQuery': {
      const { query } = intrinsic;
      const dimension = frame.scalar(intrinsic.dimension);
      let result: Value = constant('i64', query === 'globalSize' || query === 'localSize' || query === 'groupCount');
      for (const index of [0, 1, 2]) {
        const chosen = builder.compare('equal', dimension, index);
        if (chosen.kind !== 'constant' || chosen.bits)
          result = builder.select(chosen, builder.emit({ kind: 'query', type: 'i64', query, index }), result);
      }
      return [result];
    }
    case 'barrier':
    case 'fence': {
      const given = frame.scalar(intrinsic.flags);
      const flags = given.kind === 'constant' ? Number(given.bits) : undefined;
      builder.emit({ kind: intrinsic.kind, flags, at: frame.position(intrinsic.at) });
      return [];
    }
    case 'imageQuery': {
      const { query } = intrinsic;
      const image = frame.scalar(intrinsic.image);
      return query === 'data'
        ? [image, constant('i64', 0)]
        : [builder.emit({ kind: 'imageQuery', type: 'i32', image, query })];
    }
    case 'atomic': {
      const [pointer, ...values] = intrinsic.args;
      return [
        atomic(
          builder,
          pointedTo(frame, pointer!),
          intrinsic.operator,
          values.map((value) => frame.scalar(value)),
        ),
      ];
    }
  }
}
