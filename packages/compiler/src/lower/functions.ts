import { type KernelSignature, layOutValues } from '@sdk/core/backend';
import type { FunctionDefinition, FunctionSymbol, VariableSymbol } from '../check/tree.js';
import { isAggregate, sizeOf } from '../check/types.js';
import type { Definition, Kernel, MemoryObject, Procedure, Value } from '../ir/index.js';
import { Builder, definitions } from './builder.js';
import { lowerAggregate, lowerValues } from './expressions.js';
import { Frame, type Linkage } from './frame.js';
import { type Address, copy, displace, load, startOf } from './memory.js';
import { addressOf, fix, inMemory, storageOf, write } from './places.js';
import { Flow } from './statements.js';
import { valueTypes, zerosOf } from './values.js';

function open(definition: FunctionDefinition, linkage: Linkage): { frame: Frame; flow: Flow } {
  const rules = { values: lowerValues, aggregate: lowerAggregate };
  const frame: Frame = new Frame(new Builder(), linkage, { ...rules, block: (block) => flow.block(block) });
  const flow: Flow = new Flow(frame, definition);
  return { frame, flow };
}

function bind(frame: Frame, symbol: VariableSymbol, values: readonly Value[]): void {
  if (symbol.assigned || symbol.escapes)
    write(frame, storageOf(frame, symbol), symbol.type, values, frame.position(symbol.at));
  else fix(frame, symbol, values);
}

export function lowerProcedure(
  { name, returns, cold }: FunctionSymbol,
  definition: FunctionDefinition,
  linkage: Linkage,
): Procedure {
  const { frame, flow } = open(definition, linkage);
  const parameters: Definition[] = [];
  const receiveAddress = (): Address => {
    const [root, offset] = definitions(['i32', 'i64']) as [Definition, Definition];
    parameters.push(root, offset);
    return { space: 'private', root, offset, volatile: false, unaligned: false, at: undefined };
  };
  const body = frame.builder.body(() => {
    const result = isAggregate(returns) ? receiveAddress() : undefined;
    for (const symbol of definition.parameters) {
      if (isAggregate(symbol.type)) frame.places.set(symbol, inMemory(receiveAddress()));
      else {
        const values = valueTypes(symbol.type).map(
          (type) => ({ kind: 'definition', type, name: symbol.name }) as const,
        );
        parameters.push(...values);
        bind(frame, symbol, values);
      }
    }
    return flow.run(returns, result);
  });
  return { name, parameters, returns: valueTypes(returns), objects: frame.objects, body, cold };
}

export function lowerKernel(signature: KernelSignature, symbol: FunctionSymbol, linkage: Linkage): Kernel {
  const definition = symbol.definition!();
  const { frame, flow } = open(definition, linkage);
  const { builder } = frame;
  const { offsets, size } = layOutValues(signature.params);
  const values: MemoryObject = { kind: 'arguments', name: 'arguments', space: 'constant', size };

  const receive = (parameter: VariableSymbol, index: number) => {
    const { name, type, at } = parameter;
    if (type.kind === 'pointer' || type.kind === 'image') {
      const elementSize = type.kind === 'pointer' ? Math.max(1, sizeOf(type.target)) : 1;
      const object = { kind: 'parameter', name, space: signature.params[index]!.space, index, elementSize } as const;
      bind(frame, parameter, [startOf(object).root, ...zerosOf(type).slice(1)]);
    } else if (type.kind === 'sampler')
      bind(frame, parameter, [builder.emit({ kind: 'query', type: 'i32', query: 'sampler', index })]);
    else {
      const address = displace(builder, startOf(values, frame.position(at)), offsets[index]!);
      if (!isAggregate(type)) bind(frame, parameter, load(builder, address, type));
      else if (!parameter.assigned && !parameter.escapes) frame.places.set(parameter, inMemory(address));
      else copy(builder, addressOf(frame, { kind: 'variable', type, at, symbol: parameter }), address, type);
    }
  };
  const body = builder.body(() => {
    definition.parameters.forEach(receive);
    return flow.run(symbol.returns);
  });
  return { signature, body };
}
