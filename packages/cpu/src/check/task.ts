// The context's side of a checked launch: room for its report, and the error that its findings make.
import { ComputeError, formatDiagnostics } from '@sdk/core/backend';
import { LAUNCH } from '../layout.js';
import type { Allocation, Heap } from '../runtime/heap.js';
import type { DeviceTask } from '../runtime/tasks.js';
import type { Checking } from './options.js';
import { reportSize } from './plan.js';
import type { CheckReport } from './report.js';

export function withChecks(task: DeviceTask, heap: Heap, { probes, onReport }: Checking): DeviceTask {
  let room: Allocation;
  let report: CheckReport | undefined;
  return {
    kind: 'device',
    uses: task.uses,
    job() {
      const job = task.job();
      if (job instanceof Promise) return job;
      const write = (payload: number) => {
        job.write(payload);
        room = heap.allocate(reportSize(probes));
        heap.view.setUint32(room.address, 0, true);
        heap.view.setUint32(payload + LAUNCH.report, room.address, true);
      };
      return { ...job, write };
    },
    afterwards() {
      task.afterwards?.();
      const start = room.address + 4;
      const text = heap.bytes.slice(start, start + heap.view.getUint32(room.address, true));
      heap.free(room);
      if (text.length === 0) return;
      report = JSON.parse(new TextDecoder().decode(text));
      // What the user's function throws must not reach the engine.
      queueMicrotask(() => onReport(report!));
    },
    explain: (thread) => (report?.findings.length ? faultOf(report) : task.explain!(thread)),
  };
}

function faultOf({ kernel, findings }: CheckReport): ComputeError {
  const diagnostics = findings.flatMap((finding) => finding.diagnostics);
  const count = findings.length === 1 ? 'a fault' : `${findings.length} faults`;
  const message = `Kernel ${kernel} has ${count}.\n${formatDiagnostics(diagnostics)}`;
  return new ComputeError('KERNEL_FAULT', message, { diagnostics });
}
