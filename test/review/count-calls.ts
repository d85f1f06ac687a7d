// Prints, by kind of change, how many times the calls of the engine's functions grow when its size doubles. Unlike time, that is
// the same on any machine. It is a process of its own, because only code that is loaded after counting starts is counted exactly.
import { Session } from 'node:inspector/promises';

async function main() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true });
  const { largeFiles, SHAPES } = await import('../../scripts/bench/shapes');
  const { finding } = await import('../support/fake-api');
  const { stagedChange } = await import('../support/repository');
  const { reviewed } = await import('../support/review');

  const callsIn = async (job) => {
    await session.post('Profiler.takePreciseCoverage');
    await job();
    const { result } = await session.post('Profiler.takePreciseCoverage');
    return result
      .filter(({ url }) => /[\\/]src[\\/]/.test(url) && !url.includes('node_modules'))
      .flatMap(({ functions }) => functions)
      .reduce((calls, { ranges }) => calls + ranges[0].count, 0);
  };
  const findings = [finding({ file: 'prices.js', start_line: 2, excerpt: 'return a' })];
  const others = {
    'large files': (n) => reviewed(stagedChange({}, largeFiles(n / 150, 40_000)), null),
    'longer files': (n) => reviewed(stagedChange({}, largeFiles(2, n * 50)), null),
    'a quote that stands many times': (n) =>
      reviewed(stagedChange(...SHAPES['tiny hunks'](n)), { 'lens:bugs': { findings } }),
  };
  const growth = {};
  for (const name of process.argv.slice(2)) {
    const review = others[name] ?? ((n) => reviewed(stagedChange(...SHAPES[name](n)), null));
    const smaller = await callsIn(() => review(600));
    growth[name] = (await callsIn(() => review(1200))) / smaller;
  }
  console.log(JSON.stringify(growth));
}

void main();
