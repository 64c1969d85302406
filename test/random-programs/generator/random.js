/** A small seeded generator (splitmix32), so that a seed names one program for good. */
export function createRandom(seed) {
  let state = Math.imul(seed, 0x2545f491);
  const bits = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (mixed ^ (mixed >>> 15)) >>> 0;
  };
  /** Both ends are included. */
  const between = (low, high) => low + (bits() % (high - low + 1));
  return {
    bits,
    between,
    chance: (probability) => bits() < probability * 2 ** 32,
    pick: (items) => items[bits() % items.length],
    times: (low, high, make) => Array.from({ length: between(low, high) }, (_, index) => make(index)),
    /** Calls one of the `[weight, make]` choices. A weight that is falsy rules its choice out. */
    choose(choices) {
      const open = choices.filter(([weight]) => weight);
      let ticket = bits() % open.reduce((sum, [weight]) => sum + weight, 0);
      for (const [weight, make] of open) {
        ticket -= weight;
        if (ticket < 0) return make();
      }
    },
  };
}
