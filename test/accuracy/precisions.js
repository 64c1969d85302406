/** The two floating types. An exponent is that of a number in [1, 2). */
export const PRECISIONS = {
  float: { name: 'float', array: Float32Array, digits: 24, leastExponent: -126, greatestExponent: 127 },
  double: { name: 'double', array: Float64Array, digits: 53, leastExponent: -1022, greatestExponent: 1023 },
};

export const landmarks = ({ digits, leastExponent, greatestExponent }) => ({
  epsilon: 2 ** (1 - digits),
  smallest: 2 ** (leastExponent + 1 - digits),
  smallestNormal: 2 ** leastExponent,
  largest: (2 - 2 ** (1 - digits)) * 2 ** greatestExponent,
});
