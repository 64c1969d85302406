// WebAssembly's variable-length integers.

export function unsignedLeb(value: number): number[] {
  const bytes: number[] = [];
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  bytes.push(rest);
  return bytes;
}

export function signedLeb(value: number | bigint): number[] {
  if (value >= -64 && value < 64) return [Number(value) & 127];
  const bytes: number[] = [];
  let rest = BigInt(value);
  for (; rest < -64n || rest >= 64n; rest >>= 7n) bytes.push(Number(rest & 127n) + 128);
  bytes.push(Number(rest & 127n));
  return bytes;
}
