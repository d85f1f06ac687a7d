import { findProgram } from '../../src/base/process';
import { findBrowser } from '../../src/runtime/lane/find-browser';

/** Call it first inside `describe`. Where a program is absent, the suite is reported as skipped. */
export function needs(...programs) {
  before(async function () {
    for (const program of programs) {
      if (await (program === 'browser' ? findBrowser() : findProgram(program))) continue;
      console.warn(`\nSkipped "${this.test.parent.title}": no ${program} is installed.`);
      this.skip();
    }
  });
}
