packages:
  - packages/*
  - benchmarks
