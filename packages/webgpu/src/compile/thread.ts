import { serve } from '@sdk/compiler/thread';
import { service } from './service.js';

serve(service);
