// Tells tools of each command that a context's devices complete.
import type { BackendImage, Command, CommandTimes } from '../backend/index.js';
import type { Device } from '../devices/discovery.js';

/** One command that a device has run. A compound shows as its inner commands. */
export interface CommandRecord {
  readonly kind: Command['kind'];
  /** A context numbers its queues from 0, in the order made. */
  readonly queue: number;
  readonly device: Device;
  readonly times: CommandTimes;
  /** Of a launch. `local` is absent where the backend chose it. */
  readonly kernel?: string;
  readonly global?: readonly number[];
  readonly local?: readonly number[] | undefined;
  /** What any other command moved or filled. */
  readonly bytes?: number;
}

export type Observer = (record: CommandRecord) => void;

/** Commands count an image's pixels. */
export const PIXEL_SIZES = new WeakMap<BackendImage, number>();

export function describeCommand(command: Command): Omit<CommandRecord, 'queue' | 'device' | 'times'> {
  const { kind } = command;
  if (command.kind === 'fill') return { kind, bytes: command.size };
  if (command.kind === 'launch') {
    const { kernel, global, local, dimensions } = command;
    return {
      kind,
      kernel: kernel.signature.name,
      global: global.slice(0, dimensions),
      local: local?.slice(0, dimensions),
    };
  }
  const [x, y, z] = command.extent;
  return { kind, bytes: x * y * z * ('image' in command ? PIXEL_SIZES.get(command.image)! : 1) };
}
