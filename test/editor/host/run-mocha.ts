import { renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Runs the tests that `define` declares, and leaves their results where the launcher looks. */
export async function runMocha(define) {
  const { HOST_MOCHA, HOST_RESULTS, HOST_GREP } = process.env;
  const results = [];
  const record = (state) => (test, error) => {
    results.push({ title: test.fullTitle(), state, stack: error && String(error.stack ?? error) });
    writeFileSync(`${HOST_RESULTS}.part`, JSON.stringify(results));
  };
  try {
    const Mocha = createRequire(__filename)(HOST_MOCHA);
    const mocha = new Mocha({ timeout: 60_000, grep: HOST_GREP, reporter: class {} });
    mocha.suite.emit('pre-require', globalThis, 'host', mocha);
    define();
    await new Promise((resolve) =>
      mocha
        .run(resolve)
        .on('pass', record('passed'))
        .on('fail', record('failed'))
        .on('pending', record('skipped')),
    );
  } catch (error) {
    record('failed')({ fullTitle: () => 'loads' }, error);
  }
  writeFileSync(`${HOST_RESULTS}.part`, JSON.stringify(results));
  renameSync(`${HOST_RESULTS}.part`, HOST_RESULTS);
}
