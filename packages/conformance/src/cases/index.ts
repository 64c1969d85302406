import type { Case } from '../case.js';
import { conversions } from './built-ins/conversions.js';
import { integer } from './built-ins/integer.js';
import { maths } from './built-ins/maths.js';
import { memoryFunctions } from './built-ins/memory.js';
import { vectorFunctions } from './built-ins/vectors.js';
import { imageFormats } from './images/formats.js';
import { samplers } from './images/samplers.js';
import { imageTypes } from './images/types.js';
import { kernelArguments } from './kernels/arguments.js';
import { atomics } from './kernels/atomics.js';
import { barriers } from './kernels/barriers.js';
import { controlFlow } from './kernels/control-flow.js';
import { faults } from './kernels/faults.js';
import { language } from './kernels/language.js';
import { memory } from './kernels/memory.js';
import { ranges } from './kernels/ranges.js';
import { structs } from './kernels/structs.js';
import { buffers } from './runtime/buffers.js';
import { devices } from './runtime/devices.js';
import { events } from './runtime/events.js';
import { lifetimes } from './runtime/lifetimes.js';
import { programs } from './runtime/programs.js';
import { regions } from './runtime/regions.js';
import { validation } from './runtime/validation.js';

export const CASES: readonly Case[] = [
  buffers,
  regions,
  programs,
  ranges,
  kernelArguments,
  structs,
  validation,
  events,
  lifetimes,
  devices,
  language,
  controlFlow,
  memory,
  barriers,
  atomics,
  integer,
  conversions,
  maths,
  vectorFunctions,
  memoryFunctions,
  imageFormats,
  imageTypes,
  samplers,
  faults,
].flat();
