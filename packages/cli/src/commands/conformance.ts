import { CASES, type CaseResult, runConformance } from '@sdk/conformance';
import type { Device } from '@sdk/core';
import { type BackendOptions, chooseDevices, describeDevice, loadBackends } from '../backends.js';
import { indent, table } from '../output/format.js';
import { progress, type Report } from '../output/report.js';
import { usage } from '../usage.js';

interface ConformanceOptions extends BackendOptions {
  readonly device?: string[];
  readonly filter?: string;
  readonly timeout?: number;
  readonly list?: boolean;
}

interface DeviceRun {
  readonly device: Device;
  readonly results: readonly CaseResult[];
}

export async function conformance(options: ConformanceOptions): Promise<Report> {
  const { filter, timeout } = options;
  const ids = CASES.map(({ id }) => id).filter((id) => id.includes(filter ?? ''));
  if (ids.length === 0) throw usage(`No case's id contains '${filter}'. See clsdk conformance --list.`);
  if (options.list) return { ok: true, data: { cases: ids }, text: () => ids.join('\n') };

  const backends = await loadBackends(options, options.backend && !options.device ? [] : undefined);
  const runs: DeviceRun[] = [];
  for (const device of await chooseDevices(backends, options.device)) {
    let done = 0;
    const onResult = ({ id }: CaseResult) => progress(`${device.id}: ${++done} of ${ids.length}, ${id}`);
    runs.push({ device, results: await runConformance(device, { filter, timeout, onResult }) });
  }
  progress('');
  const passed = runs.every(({ results }) => results.every((result) => result.status !== 'failed'));
  return {
    ok: passed,
    data: { passed, devices: runs.map(({ device, results }) => ({ ...describeDevice(device), results })) },
    text: () => `${toText(runs)}\n${passed ? 'Every device conforms.' : 'Some cases failed.'}`,
  };
}

function toText(runs: readonly DeviceRun[]): string {
  const groups = [...new Set(runs.flatMap(({ results }) => results.map((result) => result.group)))];
  const matrix = [
    ['feature', ...runs.map(({ device }) => device.id)],
    ...groups.map((group) => [group, ...runs.map(({ results }) => tally(results.filter((r) => r.group === group)))]),
    ['all', ...runs.map(({ results }) => tally(results))],
  ];
  const faults = runs.flatMap(({ device, results }) =>
    results
      .filter(({ status }) => status === 'failed' || status === 'known-fault')
      .map(({ id, status, message }) => `${id} on ${device.id} (${status}):\n${indent(message)}\n`),
  );
  return [`${table(runs.map(({ device }) => [device.id, device.name]))}\n`, `${table(matrix)}\n`, ...faults].join('\n');
}

const LABELS = { passed: 'passed', failed: 'FAILED', 'known-fault': 'known to fail', unsupported: 'unsupported' };

function tally(results: readonly CaseResult[]): string {
  return Object.entries(LABELS)
    .map(([status, label]) => ({ count: results.filter((result) => result.status === status).length, label }))
    .filter(({ count }) => count > 0)
    .map(({ count, label }) => `${count} ${label}`)
    .join(', ');
}
