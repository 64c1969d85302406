import { connect, type ServiceClient } from '@sdk/compiler/thread';
import { COMPILER_THREAD } from '#host';
import type { service } from './service.js';

let client: ServiceClient<typeof service> | undefined;

/** One compiler thread serves every context, so that only the first build pays for warming it up. */
export function compiler(): ServiceClient<typeof service> {
  client ??= connect(COMPILER_THREAD);
  return client;
}
