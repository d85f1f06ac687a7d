const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** Mocha's dot reporter, which also leaves the counts in a file. */
module.exports = class extends reporters.Dot {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(options.reporterOption.tally, JSON.stringify(runner.stats)));
  }
};
