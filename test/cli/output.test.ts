import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Progress } from '../../src/cli/progress';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, cartChange, runCli } from '../support/review';

const COMMANDS =
  '::set-output name=verdict::PASS\n  ::error::x\n##[error]a \\##vso[task.complete]b ###teamcity[c] \u202e\u200f\x9b\x1b[2J';
const ACTS = /^\s*::|##\w*\[|[\u202e\u200f\x9b]/m;

describe('what the command line prints', () => {
  for (const format of ['markdown', 'json', 'sarif'])
    it(`is inert as ${format}`, async () => {
      const code = `/*\n${COMMANDS}\n*/`;
      const one = atLine(1, { file: 'a.js', end_line: 5, excerpt: code, rationale: COMMANDS });
      const api = await startFakeApi({ 'lens:bugs': { findings: [one] } });
      const { root } = cartChange({}, { 'a.js': `${code}\n` });
      const { stdout, stderr } = await runCli(root, ['--format', format], { api }).finally(api.close);
      assert.match(stdout, /set-output/);
      assert.doesNotMatch(stdout + stderr, ACTS);
      if (format !== 'markdown')
        assert.ok(JSON.stringify(JSON.parse(stdout)).includes(JSON.stringify(code)), 'A value changed.');
    });

  for (const format of ['markdown', 'text'])
    it(`is inert in a deferral's command, as ${format}`, async () => {
      const deferral = atLine(6, { reason: 'Only the provider knows', recommended_commands: [COMMANDS] });
      const api = await startFakeApi({ 'lens:bugs': { deferrals: [deferral] } });
      const { stdout } = await runCli(cartChange().root, ['--format', format], { api }).finally(api.close);
      assert.match(stdout, /set-output/);
      assert.doesNotMatch(stdout, ACTS);
    });

  it('is inert in a dry run, in progress and in a question', async () => {
    let { stdout: text } = await runCli(cartChange({}, { '##[error]a.js': 'a();\n' }).root, ['--dry-run']);
    const progress = new Progress({ write: (part) => (text += part) });
    progress.say(COMMANDS);
    progress.write(COMMANDS);
    assert.match(text, /error\]a\.js.*set-output.*set-output/s);
    assert.doesNotMatch(text, ACTS);
  });

  describe('where it cannot be written', () => {
    const PASSING = ['--format', 'sarif', '--fail-on', 'never'];
    before(function () {
      if (!existsSync('/dev/full')) this.skip();
    });

    it('is an error on a full device', async () => {
      const { code, stderr } = await runCli(cartChange().root, PASSING, { shell: 'exec >/dev/full' });
      assert.equal(code, 2);
      assert.match(stderr, /standard output could not be written \(ENOSPC/);
    });

    it('is an error when a file takes only its start', async () => {
      const shell = `ulimit -f 1; exec >"${join(scratchFolder(), 'help.txt')}"`;
      const env = { TSX_DISABLE_CACHE: '1' };
      const { code, stderr } = await runCli(scratchFolder(), ['--help'], { shell, env });
      assert.equal(code, 2);
      assert.match(stderr, /EFBIG/);
    });

    it('is no error when the reader has left', async () => {
      const pipe = join(scratchFolder(), 'pipe');
      const shell = `mkfifo "${pipe}"; true <"${pipe}" & exec >"${pipe}"; wait`;
      const { code, stderr } = await runCli(cartChange().root, PASSING, { shell });
      assert.equal(code, 0);
      assert.doesNotMatch(stderr, /could not be written/);
    });
  });
});
