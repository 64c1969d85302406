// The words for an access outside its memory.

export const VERBS = { read: 'read', write: 'wrote', atomic: 'atomically changed' } as const;

interface Memory {
  readonly name: string | undefined;
  /** Absent if the pointer names no memory. */
  readonly size: number | undefined;
  /** The size of an element. */
  readonly unit: number;
}

export function describeOverrun(action: keyof typeof VERBS, span: number, offset: bigint, memory: Memory): string {
  const { name, size, unit } = memory;
  const verb = VERBS[action];
  if (size === undefined)
    return `${verb} memory through ${name ? `${name}, which is null or empty` : 'a null or invalid pointer'}`;
  const bytes = `${span} bytes at offset ${offset} of ${size}`;
  if (offset % BigInt(unit) !== 0n || span > unit) return `${verb} outside ${name}: ${bytes}`;
  return `${verb} ${name}[${offset / BigInt(unit)}], but ${name} has ${Math.floor(size / unit)} elements (${bytes})`;
}
