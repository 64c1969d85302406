/** Small kernels for the cases whose subject is the runtime. One source keeps them to one build. */
export const COMMON = `
kernel void count(global int *out) { out[get_global_id(0)] = get_global_id(0) + 1; }

// Steps with different digits do not commute, so the result spells out their order.
kernel void append(global int *state, int digit) { state[get_global_id(0)] = state[get_global_id(0)] * 10 + digit; }

kernel void add(global int *out, global const int *a, global const int *b) {
  size_t i = get_global_id(0);
  out[i] = a[i] + b[i];
}

kernel void churn(global uint *state, uint rounds) {
  uint x = state[0];
  for (uint i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 2654435761u + i;
  state[0] = x;
}`;

/** What `churn` makes of 0. */
export function churned(rounds: number): number {
  let x = 0;
  for (let round = 0; round < rounds; round++) x = (Math.imul(x ^ (x >>> 7), 2654435761) + round) | 0;
  return x;
}

/** Rounds of `churn` that outlast any command that fails to wait for them. */
export const SLOW = 5_000_000;
