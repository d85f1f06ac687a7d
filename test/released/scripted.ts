import assert from 'node:assert/strict';
import { finding, startFakeApi } from '../support/fake-api';
import { runCli } from '../support/review';

/** Runs the command line against a scripted model. Its replies are never cached, so each script is heard. */
export async function runScripted(repository, answers = {}, args = [], options = {}) {
  const api = await startFakeApi(answers);
  try {
    const flags = ['--no-cache', '--retry-delay', '0', ...args];
    return { ...(await runCli(repository.root, flags, { api, ...options })), api };
  } finally {
    await api.close();
  }
}

/** The same, with the audit file that it prints and every finding in it. */
export async function auditOf(repository, answers = {}, args = [], options = {}) {
  const run = await runScripted(repository, answers, ['--format', 'json', ...args], options);
  assert.ok(run.stdout.startsWith('{'), `No audit file was printed (exit ${run.code}):\n${run.stderr}`);
  const audit = JSON.parse(run.stdout);
  return { ...run, audit, findings: findingsIn(audit) };
}

export function findingsIn(audit) {
  return [...audit.lens_verdicts.flatMap(({ findings }) => findings), ...audit.set_aside];
}

/** A line of one of `files`, as a model cites it. */
export function cite(files, file, line) {
  return { file, start_line: line, end_line: line, excerpt: files[file].split('\n')[line - 1].trim() };
}

/** A finding that quotes that line. */
export function findingAt(files, file, line, fields) {
  return finding({ ...cite(files, file, line), category: 'logic', ...fields });
}
