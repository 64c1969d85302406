import { ComputeError, type ErrorCode } from '@sdk/core/backend';

const KERNEL_FAULT =
  'a kernel probably went outside its memory; run it on cpu() to find where, then make a new context';

const STATUSES: Readonly<Record<number, readonly [name: string, code: ErrorCode, meaning: string]>> = {
  1: ['DEVICE_NOT_FOUND', 'NO_DEVICE', 'the driver has no device'],
  2: ['DEVICE_NOT_AVAILABLE', 'NO_DEVICE', 'the device is switched off, or another process has it to itself'],
  3: ['COMPILER_NOT_AVAILABLE', 'UNSUPPORTED', 'the driver has no compiler'],
  4: ['MEM_OBJECT_ALLOCATION_FAILURE', 'OUT_OF_MEMORY', 'device memory is full; dispose of some buffers or images'],
  5: [
    'OUT_OF_RESOURCES',
    'OUT_OF_MEMORY',
    'the device ran short of memory or registers (try a smaller local size), or a kernel went outside its memory',
  ],
  6: ['OUT_OF_HOST_MEMORY', 'OUT_OF_MEMORY', 'host memory is full'],
  8: ['MEM_COPY_OVERLAP', 'INVALID_ARGUMENT', 'the source and the target overlap; copy through another buffer'],
  10: ['IMAGE_FORMAT_NOT_SUPPORTED', 'UNSUPPORTED', 'the device lacks this image format; see context.imageFormats()'],
  13: [
    'MISALIGNED_SUB_BUFFER_OFFSET',
    'INVALID_ARGUMENT',
    'a sub-buffer must start at a multiple of subBufferAlignment',
  ],
  14: ['EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', 'KERNEL_FAULT', KERNEL_FAULT],
  16: ['LINKER_NOT_AVAILABLE', 'UNSUPPORTED', 'the driver has no linker; use buildProgram'],
  19: ['KERNEL_ARG_INFO_NOT_AVAILABLE', 'UNSUPPORTED', 'the driver does not describe the parameters of this kernel'],
  30: ['INVALID_VALUE', 'INVALID_ARGUMENT', 'the driver refuses one of the values given'],
  33: ['INVALID_DEVICE', 'DEVICE_LOST', 'the device is gone'],
  34: ['INVALID_CONTEXT', 'DEVICE_LOST', 'the context is gone; make a new one'],
  36: ['INVALID_COMMAND_QUEUE', 'KERNEL_FAULT', KERNEL_FAULT],
  39: ['INVALID_IMAGE_FORMAT_DESCRIPTOR', 'UNSUPPORTED', 'the device lacks this image format'],
  40: ['INVALID_IMAGE_SIZE', 'UNSUPPORTED', 'the image is larger than device.limits allows'],
  42: ['INVALID_BINARY', 'INVALID_ARGUMENT', 'the binary was not made by this driver'],
  45: ['INVALID_PROGRAM_EXECUTABLE', 'BUILD_FAILED', 'the driver could not finish building the kernel'],
  50: ['INVALID_ARG_VALUE', 'INVALID_ARGUMENT', 'an argument does not suit its parameter'],
  51: ['INVALID_ARG_SIZE', 'INVALID_ARGUMENT', "an argument's size is not the sizeof its parameter"],
  52: ['INVALID_KERNEL_ARGS', 'INVALID_ARGUMENT', 'the arguments do not suit the kernel'],
  54: [
    'INVALID_WORK_GROUP_SIZE',
    'INVALID_ARGUMENT',
    'the local size must divide the global size, within kernel.limits()',
  ],
  55: ['INVALID_WORK_ITEM_SIZE', 'INVALID_ARGUMENT', 'the local size is over device.limits.maxWorkItemSizes'],
  56: ['INVALID_GLOBAL_OFFSET', 'INVALID_ARGUMENT', 'the offset is beyond what the device can address'],
  59: ['INVALID_OPERATION', 'UNSUPPORTED', 'the device cannot do this'],
  61: ['INVALID_BUFFER_SIZE', 'OUT_OF_MEMORY', 'the size is over device.limits.maxBufferSize'],
  63: ['INVALID_GLOBAL_WORK_SIZE', 'INVALID_ARGUMENT', 'the global size is more than the device can launch at once'],
  9999: ['NV_ILLEGAL_ACCESS', 'KERNEL_FAULT', KERNEL_FAULT],
};

/** `action` completes "The driver could not …". The status itself is the error's `cause`. */
export function driverError(action: string, status: number): ComputeError {
  const [name, code, meaning] = STATUSES[-status] ?? [undefined, 'DEVICE_LOST', 'it gave an unexpected status'];
  const label = name ? `CL_${name}, ${status}` : status;
  return new ComputeError(code, `The OpenCL driver could not ${action}: ${meaning} (${label}).`, { cause: status });
}
