// Memory that belongs to a graphics API, used without a copy.
import type { Context } from '../context/context.js';
import { Handle } from '../context/handle.js';
import { DeviceBuffer } from './buffer.js';
import { DeviceImage } from './image.js';

function sharingOf(context: Context) {
  context.state.checkOpen();
  const { sharing } = context.state.backend;
  if (sharing) return sharing;
  throw context.unsupported('sharing memory with a renderer', 'Use webgpu({ device }) with your own GPUDevice.');
}

export function importBuffer(context: Context, native: unknown): DeviceBuffer<Uint8Array<ArrayBuffer>> {
  const { object, size } = sharingOf(context).importBuffer(native);
  const handle = new Handle(context.state.handle, object);
  return new DeviceBuffer(context, { object, root: object, offset: 0, size, handle }, undefined);
}

export function importImage(context: Context, native: unknown): DeviceImage {
  const { object, description } = sharingOf(context).importImage(native);
  const [width, height] = description.extent;
  return new DeviceImage(context, object, description, { format: description.format, width, height });
}
