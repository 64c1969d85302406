// Walks an implicit search tree for each query: dependent, scattered loads.
__kernel void binary_search(__global const uint *tree, __global const uint *queries, __global uint *leaves, const uint nodes) {
  const uint query = queries[get_global_id(0)];
  uint node = 0;
  while (node < nodes) node = 2 * node + (query < tree[node] ? 1 : 2);
  leaves[get_global_id(0)] = node - nodes;
}
