// An aggregate argument is a pointer to a copy. An aggregate result is written through a first, hidden pointer.
import type { Call } from '../check/tree.js';
import { isAggregate, type Pointer, sameType, sizeOf } from '../check/types.js';
import type { Value } from '../ir/index.js';
import { definitions } from './builder.js';
import type { Frame } from './frame.js';
import { type Address, displace, load, store } from './memory.js';
import { evaluateInto, pointedTo } from './places.js';

const pointerTo = ({ root, offset }: Address) => [root, offset];

/** `result` is where an aggregate result goes. */
export function lowerCall(frame: Frame, { callee: symbol, args, lanes, at }: Call, result?: Address): readonly Value[] {
  const { builder } = frame;
  const callee = frame.linkage.procedureOf(symbol);
  const position = frame.position(at);

  // Each argument is evaluated once, into what it passes to each lane and what must follow that lane's call.
  const passed = args.map((arg, index): { values(lane: number): readonly Value[]; after?(lane: number): void } => {
    const parameter = symbol.parameters[index]!;
    if (isAggregate(arg.type)) {
      const temporary = frame.allocate('an argument', arg.type, at);
      evaluateInto(frame, temporary, arg);
      return { values: () => pointerTo(temporary) };
    }
    if (arg.type.kind === 'pointer' && !sameType(arg.type, parameter)) {
      const { target } = parameter as Pointer;
      const destination = pointedTo(frame, arg);
      const temporary = frame.allocate('a result', target, at);
      const after = (lane: number) =>
        store(builder, displace(builder, destination, lane * sizeOf(target)), target, load(builder, temporary, target));
      return { values: () => pointerTo(temporary), after };
    }
    const values = frame.values(arg);
    return { values: (lane) => (lanes > 1 && arg.type.kind === 'vector' ? [values[lane]!] : values) };
  });

  return Array.from({ length: lanes }, (_, lane) => {
    const values = [...(result ? pointerTo(result) : []), ...passed.flatMap((arg) => arg.values(lane))];
    const { results } = builder.emit({
      kind: 'call',
      callee,
      values,
      results: definitions(callee.returns),
      at: position,
    });
    for (const arg of passed) arg.after?.(lane);
    return results;
  }).flat();
}
