import { ComputeError, type LaunchCommand } from '@sdk/core/backend';
import { FAULT } from '../layout.js';
import { describeOverrun } from '../overruns.js';
import type { VariantInfo } from '../variant.js';
import type { CpuBuffer } from './memory.js';

/** Puts into words the record that a kernel left at `thread` before it trapped. */
export function explainFault(view: DataView, thread: number, command: LaunchCommand, info: VariantInfo): ComputeError {
  const fault = (text: string) => new ComputeError('KERNEL_FAULT', `Kernel ${command.kernel.signature.name}${text}`);
  const site = info.sites[view.getUint32(thread + FAULT.site, true) - 1];
  if (!site) return fault(' made an atomic access that is not aligned to its size.');

  const ids = Array.from({ length: command.dimensions }, (_, index) =>
    view.getBigUint64(thread + FAULT.globalId + 8 * index, true),
  );
  const who = `${site.at ? ` at ${site.at.file}:${site.at.line}:${site.at.column}` : ''}: work-item [${ids.join(', ')}]`;
  if (site.action === 'barrier')
    return fault(
      `${who} reached this barrier while others of its work-group wait at another. All must reach the same one.`,
    );

  const root = view.getUint32(thread + FAULT.root, true);
  const parameter = command.kernel.signature.params[root - 1];
  const object = info.objects[root];
  const binding = command.bindings[root - 1] as CpuBuffer | number | null | undefined;
  const size = parameter ? (typeof binding === 'number' ? binding : binding?.size) : object?.size;
  const name = object?.name ?? parameter?.name;
  const offset = view.getBigInt64(thread + FAULT.offset, true);
  return fault(
    `${who} ${describeOverrun(site.action, site.bytes, offset, { name, size, unit: object?.elementSize || 1 })}.`,
  );
}
