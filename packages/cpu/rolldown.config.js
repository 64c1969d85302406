const THREADS = { compiler: 'dist/compile/thread.js', runner: 'dist/runtime/worker/thread.js' };

export default Object.entries(THREADS).map(([name, input]) => ({
  input,
  platform: 'node',
  output: { file: `dist/threads/${name}.js` },
}));
