// Appends one record, as `printf/format.ts` describes it.
import type { Print } from '../check/tree.js';
import { constant, type Element, type Value } from '../ir/index.js';
import { FIELD_SIZE, RECORD_SPACE } from '../printf/format.js';
import type { Frame } from './frame.js';
import { atomic } from './intrinsics.js';
import { type Address, displace, loadElements, scale, startOf, storeElements } from './memory.js';
import { pointedTo } from './places.js';
import { memoryElement } from './values.js';

interface Field {
  readonly size: Value;
  write(address: Address): void;
}

export function lowerPrint(frame: Frame, { format, args, at }: Print): readonly Value[] {
  const { builder } = frame;
  const { object, number } = frame.linkage.printing(format);
  const buffer = startOf(object, frame.position(at));
  const forward = (address: Address, bytes: Value) => displace(builder, address, scale(builder, bytes, 1));
  const plain = (element: Element, value: Value): Field => ({
    size: constant('i32', FIELD_SIZE),
    write: (address) => storeElements(builder, address, element, [value]),
  });

  function string(text: Address): Field {
    const byte = (index: Value) => loadElements(builder, forward(text, index), 'u8', 1);
    const length = builder.count((index) => builder.compare('notEqual', byte(index)[0]!, 0));
    return {
      size: builder.combine('and', builder.combine('add', length, FIELD_SIZE), -FIELD_SIZE),
      write: (address) =>
        builder.count(
          (index) => builder.compare('lessUnsigned', index, length),
          (index) => storeElements(builder, forward(address, index), 'u8', byte(index)),
        ),
    };
  }

  const fields = args.flatMap((arg, index) =>
    format.operands[index]!.kind === 'string'
      ? string(pointedTo(frame, arg))
      : frame.values(arg).map((value) => plain(memoryElement(arg.type), value)),
  );
  fields.unshift(plain('i32', constant('i32', number)));
  const size = fields.map((field) => field.size).reduce((sum, one) => builder.combine('add', sum, one));
  const start = atomic(builder, buffer, 'add', [size]);

  const append = () => {
    let address = forward(displace(builder, buffer, FIELD_SIZE), start);
    for (const field of fields) {
      field.write(address);
      address = forward(address, field.size);
    }
    return [constant('i32', 0)];
  };
  // The count is pulled back to just past the end, so that it can never wrap round.
  const refuse = () => {
    atomic(builder, buffer, 'minUnsigned', [constant('i32', RECORD_SPACE + FIELD_SIZE)]);
    return [constant('i32', -1)];
  };
  const fits = builder.compare('lessEqualUnsigned', builder.combine('add', start, size), RECORD_SPACE);
  return builder.choose(fits, ['i32'], append, refuse, buffer.at);
}
