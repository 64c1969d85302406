const BY_CPU = /features\/fp16|past-\d-gib/;
const BY_WEBGPU =
  /double|features\/(fp16|fp64|float-subnormals)|past-\d-gib|^(bounds|abort|several-devices)\/|^atomics\/u?long\//;

/** What our own backends may lack. Losing anything else would otherwise pass as unsupported. */
export const mayLack = (backend, id) => (backend === 'webgpu' ? BY_WEBGPU : BY_CPU).test(id);
