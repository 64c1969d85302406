import { connect, type ServiceClient } from '@sdk/compiler/thread';
import type { service } from './service.js';

let client: ServiceClient<typeof service> | undefined;
let lastId = 0;

/** One compiler thread serves every context, so that only the first build pays for warming it up. */
export function compiler(): ServiceClient<typeof service> {
  client ??= connect(new URL('./thread.js', import.meta.url));
  return client;
}

/** Names a unit, a program or a variant across threads. */
export const newId = () => ++lastId;

export function forget(id: number): void {
  // A compiler thread that has stopped holds nothing.
  compiler()('forget', id).catch(() => {});
}
