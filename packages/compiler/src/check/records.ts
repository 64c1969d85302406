import { LIMITS } from '../limits.js';
import type { Token } from '../preprocess/token.js';
import type { Context, Declared } from './context.js';
import { quote } from './conversions.js';
import { alignOf, depthOf, innermostOf, isComplete, type Member, type RecordType, roundUp, sizeOf } from './types.js';

export interface Packing {
  readonly packed: boolean;
  readonly align: number | undefined;
  /** From `#pragma pack`: no member is aligned to more. */
  readonly pack: number;
}

export interface MemberDeclaration extends Packing {
  readonly at: Token;
  readonly name: string;
  readonly declared: Declared;
}

/** Completes a struct or union. */
export function layOutRecord(
  context: Context,
  at: Token,
  record: RecordType,
  declarations: readonly MemberDeclaration[],
  packing: Packing,
): void {
  const members: Member[] = [];
  let size = 0;
  let depth = 1;
  let memberCount = 0;
  let align = packing.align ?? 1;
  for (const declaration of declarations) {
    const { name, declared } = declaration;
    const { type } = declared;
    const flexible = type.kind === 'array' && declaration === declarations.at(-1);
    const innermost = innermostOf(type);
    const { kind } = innermost;
    if ((!isComplete(type) && !flexible) || kind === 'image' || kind === 'sampler' || kind === 'event')
      context.fail(declaration.at, `a member cannot have the type ${quote(type)}`);
    if (declared.space) context.fail(declaration.at, 'a member cannot have an address space of its own');

    const natural = packing.packed || declaration.packed ? 1 : (declared.align ?? alignOf(type));
    const alignment = Math.min(Math.max(natural, declaration.align ?? 1), packing.pack);
    const offset = record.keyword === 'union' ? 0 : roundUp(size, alignment);
    const unaligned = alignment < alignOf(type);
    const member = { name, type, offset, const: !!declared.const, volatile: !!declared.volatile, unaligned };
    members.push(member);
    size = Math.max(size, offset + sizeOf(type));
    align = Math.max(align, alignment);
    // A pointer's target is left out, since records may point to each other without end.
    if (kind !== 'pointer') depth = Math.max(depth, 1 + depthOf(type));
    memberCount += 1 + (kind === 'record' ? innermost.memberCount : 0);

    const reached = type.kind === 'record' && !name ? [...type.reachable.values()] : [{ ...member, offset: 0 }];
    for (const inner of reached) {
      if (record.reachable.has(inner.name)) context.reporter.error(declaration.at, `duplicate member '${inner.name}'`);
      record.reachable.set(inner.name, {
        ...inner,
        offset: offset + inner.offset,
        unaligned: unaligned || inner.unaligned,
      });
    }
  }
  if (size > LIMITS.typeSize) context.fail(at, `${quote(record)} is larger than ${LIMITS.typeSize} bytes`);
  if (depth > LIMITS.nesting) context.reporter.fatal(at, `this type is nested more than ${LIMITS.nesting} deep`);
  if (memberCount > LIMITS.members) context.reporter.fatal(at, `this type holds more than ${LIMITS.members} members`);
  Object.assign(record, { members, size: roundUp(size, align), align, depth, memberCount });
}
