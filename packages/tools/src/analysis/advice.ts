// Turns an analysis into findings, each with its remedy.
import type { AccessAnalysis, Advice, BranchAnalysis, Place, SourceAnalysis, Support } from './results.js';

/** The least local memory that WebGPU promises. */
const PORTABLE_LOCAL_MEMORY = 16 * 1024;
/** Up to this distance, in bytes, neighbours are taken to be reading one field of their structs. */
const STRUCT_STRIDE = 128;

const advise = (
  { file, line, column, sourceLine }: Place,
  kind: Advice['kind'],
  message: string,
  remedy: string,
): Advice[] => [{ kind, file, line, column, sourceLine, message, remedy }];

export function adviceFor(analysis: SourceAnalysis, support: readonly Support[]): Advice[] {
  const { accesses, branches, localMemory, privateMemory } = analysis;
  const largest = localMemory.variables.toSorted((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0))[0];
  return [
    ...accesses.flatMap(adviseOnAccess),
    ...branches.flatMap(adviseOnBranch),
    ...privateMemory.variables.flatMap((variable) =>
      advise(
        variable,
        'private-memory',
        `${variable.name} takes ${variable.bytes} bytes for each work-item, and cannot stay in registers.`,
        'Index it only by constants, or in loops of a fixed small count. Otherwise make it smaller, or share it in local memory.',
      ),
    ),
    ...(localMemory.bytes > PORTABLE_LOCAL_MEMORY
      ? advise(
          largest ?? analysis,
          'local-memory',
          `A work-group takes ${localMemory.bytes} bytes of local memory, so few fit on a compute unit at once, and some devices have only ${PORTABLE_LOCAL_MEMORY}.`,
          'Use smaller tiles, or reuse one array for several steps.',
        )
      : []),
    ...support.flatMap(({ device, error }) => {
      if (!error) return [];
      const cause = error.diagnostics.find(({ severity }) => severity === 'error');
      const others = support.filter((other) => !other.error).map((other) => other.device.id);
      const remedy = `Do without what it refuses${others.length > 0 ? `, or run the kernel on ${others.join(' or ')}` : ''}.`;
      return advise(
        cause ?? analysis,
        'unsupported',
        `${device.id} cannot run it: ${cause?.message ?? error.message}`,
        remedy,
      );
    }),
  ].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
}

function adviseOnAccess(access: AccessAnalysis): Advice[] {
  const { variable, space, pattern, action, stride, bankConflict = 1, dependsOn } = access;
  const what = `The ${action} of ${variable}`;
  // The texture cache is made for any pattern with locality.
  if (access.image || pattern === 'uniform') return [];
  if (space === 'local') {
    if (bankConflict === 1) return [];
    return advise(
      access,
      'bank-conflict',
      `${what} has a bank conflict of ${dependsOn ? 'up to ' : ''}${bankConflict} ways.`,
      pattern === 'coalesced' || stride! % 8 === 4
        ? 'Rows of the work-group that run together meet in the same banks. Make it 32 wide, or change the padding.'
        : 'Have neighbouring work-items use neighbouring elements, or pad each row by one element, as in tile[N][N + 1].',
    );
  }
  if (space === 'constant') {
    const message = `${what} differs between neighbouring work-items, and constant memory serves one address at a time.`;
    return advise(
      access,
      'constant-memory',
      message,
      `Make ${variable} __global const, or copy it to local memory first.`,
    );
  }
  if (pattern === 'scattered') {
    const remedy =
      action === 'atomic'
        ? 'Combine within the work-group in local memory first, and then make one atomic for each place.'
        : 'Sort or group the data so that neighbours use nearby elements. A small table fits in local memory, and an image caches well.';
    return advise(
      access,
      'scattered',
      `${what} is scattered, so each work-item may need a memory transaction of its own.`,
      remedy,
    );
  }
  if (pattern !== 'strided') return [];
  const remedy =
    stride !== undefined && stride <= STRUCT_STRIDE
      ? 'Keep each field in an array of its own, or move the whole element at once as a vector.'
      : 'Let get_global_id(0) run along the innermost index, or pass a tile through local memory.';
  return advise(
    access,
    'strided',
    `${what} is strided: the distance between neighbouring work-items is ${dependsOn ? `set by ${dependsOn.join(' and ')}` : `${stride} bytes`}.`,
    remedy,
  );
}

function adviseOnBranch(branch: BranchAnalysis): Advice[] {
  if (branch.cause === 'edge') return [];
  const by = branch.cause === 'id' ? 'their ids' : 'their data';
  if (branch.loop) {
    const message = `Neighbouring work-items leave this loop at different times, by ${by}, and all wait for the last.`;
    return advise(
      branch,
      'divergence',
      message,
      'Give neighbours similar amounts of work, by sorting it or by splitting long items.',
    );
  }
  const remedy =
    branch.cause === 'id'
      ? 'Renumber the work so that those who take the branch are adjacent, as with id < count in place of id % step == 0.'
      : 'Move what both sides share out of the branch, use select() for short ones, or group like data together.';
  return advise(
    branch,
    'divergence',
    `Neighbouring work-items take this branch differently, by ${by}, so both sides run.`,
    remedy,
  );
}
