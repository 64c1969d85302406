import { ComputeError, createContext, getDevices, getPlatforms, probeBackends, selectDevice } from '@sdk/core';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { deviceInfo, fakeBackend } from './fake-backend.js';

const broken = { name: 'broken', platforms: () => Promise.reject(new ComputeError('NO_DEVICE', 'Install a driver.')) };
const driver = fakeBackend({
  name: 'driver',
  devices: [
    deviceInfo('Emulator', { software: true }),
    deviceInfo('Processor', { type: 'cpu', features: new Set(['fp64']) }),
    deviceInfo('Card', { vendor: 'Other' }),
  ],
});
const backends = [broken, driver, fakeBackend({ name: 'cpu', devices: [deviceInfo('Portable', { type: 'cpu' })] })];

beforeEach(() => vi.stubEnv('CLSDK_DEVICE', ''));
afterEach(() => vi.unstubAllEnvs());

test('real GPUs rank first and software last', async () => {
  expect((await getDevices(backends)).map(({ id }) => id)).toEqual(['driver:2', 'driver:1', 'cpu:0', 'driver:0']);
});

test('a backend that cannot start has no platforms and a reason', async () => {
  expect((await getPlatforms(backends)).map(({ backend }) => backend)).toEqual(['driver', 'cpu']);
  expect((await probeBackends(backends))[0].error.message).toBe('Install a driver.');
});

test.each([
  [{ type: 'cpu' }, '', 'Processor'],
  [{ vendor: 'acme', type: 'gpu' }, '', 'Emulator'],
  [{ name: /^Po/g }, '', 'Portable'],
  [{ features: ['fp64'] }, '', 'Processor'],
  [{}, 'cpu', 'Portable'],
  [{}, 'driver:0', 'Emulator'],
  [{}, 'PROCESS', 'Processor'],
  [{ type: 'cpu' }, 'driver', 'Processor'],
])('%o with CLSDK_DEVICE=%s selects %s', async (criteria, selector, name) => {
  vi.stubEnv('CLSDK_DEVICE', selector);
  expect((await selectDevice(backends, criteria)).name).toBe(name);
});

test('NO_DEVICE gives every reason', async () => {
  vi.stubEnv('CLSDK_DEVICE', 'Card');
  const message = expect.stringMatching(/Card\) lacks fp64.*not chosen by CLSDK_DEVICE=Card.*Install a driver/s);
  await expect(selectDevice(backends, { features: ['fp64'] })).rejects.toMatchObject({ code: 'NO_DEVICE', message });
});

test('common slips are named', async () => {
  await expect(selectDevice([fakeBackend])).rejects.toThrow(/such as cpu\(\), but got the function/);
  await expect(createContext(selectDevice(backends))).rejects.toThrow(/is an await missing/);
  await expect(createContext(await getDevices(backends))).rejects.toThrow(/of one platform/);
});
