import { host } from '#host';
import type { Backend, DeviceType, Feature } from '../backend/index.js';
import { ComputeError } from '../errors.js';
import { checkArray, checkChoice, checkCount, checkOptions, mismatch } from '../validation.js';
import { type BackendReport, type Device, originOf, probeBackends } from './discovery.js';

export interface DeviceCriteria {
  readonly type?: DeviceType;
  /** A string matches any part, in any case. */
  readonly vendor?: string | RegExp;
  readonly name?: string | RegExp;
  readonly features?: readonly Feature[];
  /** Bytes of global memory. */
  readonly minMemory?: number;
}

/** Every device that meets the criteria, best first: real GPUs lead and software adapters come last. */
export async function getDevices(backends: readonly Backend[], criteria: DeviceCriteria = {}): Promise<Device[]> {
  checkCriteria(criteria);
  return rank(await probeBackends(backends)).filter((device) => !objection(device, criteria));
}

/** The best device that meets the criteria. The `CLSDK_DEVICE` environment variable chooses among those that do. */
export async function selectDevice(backends: readonly Backend[], criteria: DeviceCriteria = {}): Promise<Device> {
  checkCriteria(criteria);
  const reports = await probeBackends(backends);
  const devices = rank(reports);
  const selector = host.environment('CLSDK_DEVICE')?.trim();
  const matches = devices.filter((device) => !objection(device, criteria));
  const [best] = selector ? filterDevices(matches, selector) : matches;
  if (best) return best;

  const reasons = [
    ...devices.map((device) => {
      const reason = objection(device, criteria) ?? `is not chosen by CLSDK_DEVICE=${selector}`;
      return `${device.id} (${device.name}) ${reason}.`;
    }),
    ...reports
      .filter((report) => report.platforms.every((platform) => platform.devices.length === 0))
      .map((report) => `${report.backend}: ${report.error?.message ?? 'it offers no device.'}`),
  ];
  if (reasons.length === 0) reasons.push('No backend was given. Pass at least one, as in [opencl(), cpu()].');
  throw new ComputeError('NO_DEVICE', ['No suitable device was found.', ...reasons].join('\n  '));
}

/**
 * The devices that a selector names. It is read as the first of these that matches something: an id (`opencl:1`), a
 * backend (`cpu`), a type (`gpu`), or part of a device's, vendor's or platform's name.
 */
export function filterDevices(devices: readonly Device[], selector: string): Device[] {
  const wanted = selector.toLowerCase();
  const readings: ((device: Device) => boolean)[] = [
    (device) => device.id.toLowerCase() === wanted || device.backend.toLowerCase() === wanted,
    (device) => device.type === wanted,
    (device) => [device.name, device.vendor, device.platform.name].some((text) => contains(text, wanted)),
  ];
  return readings.map((reading) => devices.filter(reading)).find((found) => found.length > 0) ?? [];
}

const TYPES_BY_RANK: readonly DeviceType[] = ['gpu', 'accelerator', 'cpu'];

const tierOf = (device: Device) => (originOf(device).info.emulated ? 2 : Number(device.software));

/** The sort is stable, so the order of the backends breaks ties. */
function rank(reports: readonly BackendReport[]): Device[] {
  return reports
    .flatMap((report) => report.platforms.flatMap((platform) => platform.devices))
    .sort((a, b) => tierOf(a) - tierOf(b) || TYPES_BY_RANK.indexOf(a.type) - TYPES_BY_RANK.indexOf(b.type));
}

function checkCriteria(criteria: DeviceCriteria): void {
  checkOptions(criteria, ['type', 'vendor', 'name', 'features', 'minMemory'], 'device selection');
  if (criteria.type !== undefined) checkChoice(criteria.type, TYPES_BY_RANK, 'type');
  checkArray(criteria.features ?? [], 'features', "names such as 'fp64'");
  checkCount(criteria.minMemory ?? 0, 'minMemory');
  for (const key of ['vendor', 'name'] as const) {
    const pattern = criteria[key] ?? '';
    if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) throw mismatch(key, 'text or a RegExp', pattern);
  }
}

function objection(device: Device, { type, vendor, name, features, minMemory }: DeviceCriteria): string | undefined {
  if (type && device.type !== type) return `is of type ${device.type}, not ${type}`;
  if (vendor && !contains(device.vendor, vendor)) return `is made by ${device.vendor}, not ${vendor}`;
  if (name && !contains(device.name, name)) return `does not match the name ${name}`;
  const missing = features?.filter((feature) => !device.features.has(feature));
  if (missing?.length) return `lacks ${missing.join(', ')}`;
  const { globalMemory } = device.limits;
  return minMemory && globalMemory < minMemory ? `has ${globalMemory} bytes of memory, not ${minMemory}` : undefined;
}

function contains(text: string, pattern: string | RegExp): boolean {
  return typeof pattern === 'string' ? text.toLowerCase().includes(pattern.toLowerCase()) : text.search(pattern) >= 0;
}
