import type { Binding, DeviceLimits, Layout, Parameter } from '../backend/index.js';
import { checkUsable, type Scope } from '../context/resource.js';
import { type Element, elementOfType, isArrayBuffer, SCALAR_ARRAYS } from '../memory/arrays.js';
import { DeviceBuffer } from '../memory/buffer.js';
import { checkImage } from '../memory/image.js';
import { LocalMemory } from '../memory/local.js';
import { checkSampler } from '../memory/sampler.js';
import { invalid, mismatch } from '../validation.js';

/** Checks an argument that does not travel in the block of values, and gives what the backend gets for it. */
export type Binder = (argument: unknown, scope: Scope) => Binding;

export function createBinder(parameter: Parameter, limits: DeviceLimits, what: string): Binder {
  switch (parameter.kind) {
    case 'pointer': {
      const element = elementOf(parameter.pointee);
      if (parameter.space === 'local') return localBinder(element, what);
      const maxSize = parameter.space === 'constant' ? limits.maxConstantBufferSize : Number.POSITIVE_INFINITY;
      return bufferBinder(element, maxSize, what);
    }
    case 'image':
      return (argument, scope) => {
        const image = checkImage(argument, scope, what);
        if (image.type !== parameter.image) throw invalid(`${what} takes an ${parameter.image}, not an ${image.type}.`);
        return image.object;
      };
    case 'sampler':
      return (argument, scope) => checkSampler(argument, scope, what).description;
    case 'value':
      return (argument) => {
        if (isArrayBuffer(argument) && argument.byteLength > 0) return new Uint8Array(argument).slice();
        throw mismatch(what, 'an ArrayBuffer of its bytes, since its layout is not known', argument);
      };
  }
}

/** Absent where any element will do: for structs and `void`. */
function elementOf(pointee: Layout): Element | undefined {
  if (pointee.kind === 'array') return elementOf(pointee.element);
  return 'scalar' in pointee ? elementOfType(SCALAR_ARRAYS[pointee.scalar], 'The element') : undefined;
}

function bufferBinder(element: Element | undefined, maxSize: number, what: string): Binder {
  return (buffer, scope) => {
    if (!(buffer instanceof DeviceBuffer)) {
      if (buffer === null) return null;
      throw mismatch(what, 'a buffer from context.createBuffer, or null', buffer);
    }
    checkUsable(buffer, scope, what);
    if (element && element.family !== buffer.element.family && !buffer.raw) {
      const { name } = element.type;
      throw invalid(
        `${what} takes a buffer of ${name}, but got one of ${buffer.arrayType.name}. ` +
          `Convert the data, or reinterpret its bytes with buffer.as(${name}).`,
      );
    }
    if (buffer.byteLength > maxSize) {
      throw invalid(
        `${what} got ${buffer.byteLength} bytes, over the device's maxConstantBufferSize of ${maxSize}. ` +
          'Declare it __global const.',
      );
    }
    return buffer.storage.object ?? null;
  };
}

function localBinder(element: Element | undefined, what: string): Binder {
  const expected = element ? `local(${element.type.name}, length)` : 'local(byteLength)';
  return (memory) => {
    if (!(memory instanceof LocalMemory)) throw mismatch(what, expected, memory);
    if (element && memory.element && element.family !== memory.element.family) {
      throw invalid(`${what} must be ${expected}, but got local memory of ${memory.element.type.name}.`);
    }
    return memory.byteLength;
  };
}
