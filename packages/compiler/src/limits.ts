/** What the front end accepts. Each lies well above real code, and `docs/language.md` states them. */
export const LIMITS = {
  /** Of brackets, statements, unary operators, types and macro arguments. */
  nesting: 256,
  includeDepth: 64,
  /** Tokens made by macros or by including a file again. */
  expandedTokens: 2_000_000,
  callDepth: 256,
  /** Calls of the user's functions in one kernel, once each call is replaced by its body. */
  inlinedCalls: 100_000,
  /** Members of a record, with those of the records in it. An array counts as one element. */
  members: 2 ** 20,
  /** Bytes in the private arrays and structs of one function. */
  privateMemory: 2 ** 20,
  /** Bytes in any type. */
  typeSize: 2 ** 31 - 1,
  /** Bytes in one `__constant` variable. */
  constantSize: 2 ** 26,
  errors: 20,
  warnings: 100,
} as const;
