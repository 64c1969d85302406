// Rewrites the image commands that drivers get wrong as ones that all of them run.
import { type Command, type ImageCommand, type ImageDescription, pixelSize, type Triple } from '@sdk/core/backend';
import type { Image } from '../images.js';
import type { Memory } from '../memory.js';

export type Step = Exclude<Command, { kind: 'fillImage' }>;

/** Makes memory that lasts until the command has ended. */
export interface Scratch {
  buffer(size: number): Memory;
  image(description: ImageDescription): Image;
}

const CORNER: Triple = [0, 0, 0];

const typeOf = (image: object) => (image as Image).description.type;
const below = ([x, y, z]: Triple, rows: number): Triple => [x, y + rows, z];

export function imageSteps(command: ImageCommand, scratch: Scratch): Step[] {
  const { image, origin, extent } = command;
  const row: Triple = [extent[0], 1, 1];
  const eachRow = (steps: (index: number) => Step[]) => Array.from({ length: extent[1] }, (_, at) => steps(at)).flat();

  switch (command.kind) {
    case 'fillImage': {
      // The driver's own fill takes a colour, and not every pixel survives the trip to floats and back.
      const size = extent[0] * extent[1] * extent[2] * command.pixel.length;
      const buffer = scratch.buffer(size);
      return [
        { kind: 'fill', buffer, pattern: command.pixel, offset: 0, size },
        ...imageSteps({ kind: 'bufferToImage', buffer, offset: 0, image, origin, extent }, scratch),
      ];
    }
    case 'copyImage': {
      // NVIDIA's driver does not take the layers of a 1D array for the rows of another type.
      if ((typeOf(image) === 'image1d_array') === (typeOf(command.target) === 'image1d_array')) return [command];
      return eachRow((index) => [
        { ...command, origin: below(origin, index), targetOrigin: below(command.targetOrigin, index), extent: row },
      ]);
    }
    case 'imageToBuffer':
    case 'bufferToImage': {
      // Between a 1D array and a buffer it reaches only the first layer, so each layer passes through a 2D image.
      const { type, format } = (image as Image).description;
      if (type !== 'image1d_array') return [command];
      const line = scratch.image({ type: 'image2d', format, extent: row });
      return eachRow((index) => {
        const layer = below(origin, index);
        const offset = command.offset + index * row[0] * pixelSize(format);
        const withBuffer = { ...command, image: line, origin: CORNER, extent: row, offset };
        return command.kind === 'imageToBuffer'
          ? [{ kind: 'copyImage', image, origin: layer, target: line, targetOrigin: CORNER, extent: row }, withBuffer]
          : [
              withBuffer,
              { kind: 'copyImage', image: line, origin: CORNER, target: image, targetOrigin: layer, extent: row },
            ];
      });
    }
    default:
      return [command];
  }
}
