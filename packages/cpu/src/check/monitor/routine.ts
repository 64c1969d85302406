// Runs an instrumented module on a worker thread, with a new monitor for each launch.
import { LAUNCH, type RunGroups } from '../../layout.js';
import { type CheckPlan, HOOK_TYPES, type Hooks, PLAN_SECTION, reportSize } from '../plan.js';
import type { CheckReport } from '../report.js';
import { HALT, Monitor } from './monitor.js';

/** Nothing, for a module that is not instrumented. */
export function instantiateChecked(module: WebAssembly.Module, memory: WebAssembly.Memory): RunGroups | undefined {
  const [section] = WebAssembly.Module.customSections(module, PLAN_SECTION);
  if (!section) return undefined;
  const plan: CheckPlan = JSON.parse(new TextDecoder().decode(section));
  let monitor: Monitor | undefined;
  const rare = Object.keys(HOOK_TYPES).map((name) => [
    name,
    (...values: unknown[]) => Reflect.apply(monitor![name as keyof Hooks], monitor, values),
  ]);
  const frequent: Partial<Hooks> = {
    start: (group, item) => monitor!.start(group, item),
    stop: (site, path) => monitor!.stop(site, path),
    resume: (item) => monitor!.resume(item),
    access: (site, root, offset) => monitor!.access(site, root, offset),
  };
  const env = { memory, ...Object.fromEntries(rare), ...frequent };
  const { run } = new WebAssembly.Instance(module, { env }).exports as { run: RunGroups };

  return (launch, thread, first, count) => {
    if (first === 0) monitor = new Monitor(plan, new DataView(memory.buffer), launch);
    let halt: unknown;
    try {
      run(launch, thread, first, count);
      if (first + count < monitor!.groupCount) return;
    } catch (error) {
      halt = error;
    }
    const report = monitor!.report();
    monitor = undefined;
    writeReport(memory, launch, report, reportSize(plan));
    if (halt !== undefined && halt !== HALT) throw halt;
    // A trap is how a routine tells the runner that its job has failed.
    if (report.findings.length > 0) throw new WebAssembly.RuntimeError('The kernel has faults');
  };
}

function writeReport(memory: WebAssembly.Memory, launch: number, report: CheckReport, size: number): void {
  const text = new TextEncoder().encode(JSON.stringify(report));
  if (4 + text.length > size) {
    const half = <T>(list: readonly T[]) => list.slice(0, list.length >> 1);
    const { steps, findings, omittedSteps } = report;
    const shorter =
      steps.length > 0
        ? { steps: half(steps), omittedSteps: omittedSteps + Math.ceil(steps.length / 2) }
        : { findings: half(findings) };
    writeReport(memory, launch, { ...report, ...shorter }, size);
    return;
  }
  const view = new DataView(memory.buffer);
  const address = view.getUint32(launch + LAUNCH.report, true);
  new Uint8Array(memory.buffer, address + 4, text.length).set(text);
  view.setUint32(address, text.length, true);
}
