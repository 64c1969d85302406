// WebGPU's flags. Dawn in Node puts none of its names in the global scope.
export const BUFFER = {
  mapRead: 1,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
  queryResolve: 512,
} as const;
export const TEXTURE = { copySource: 1, copyTarget: 2, read: 4, write: 8 } as const;
export const MAP_READ = 1;
export const COMPUTE_STAGE = 4;
