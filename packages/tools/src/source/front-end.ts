import { connect, type ServiceClient } from '@sdk/compiler/thread';
import type { FrontEnd } from './thread.js';

let client: ServiceClient<FrontEnd> | undefined;

export function frontEnd(): ServiceClient<FrontEnd> {
  client ??= connect(new URL('./thread.js', import.meta.url));
  return client;
}
