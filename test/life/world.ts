import assert from 'node:assert/strict';
import { fixStateOf, Follower, followerOf } from '../../src/editor/in-code/follower';
import { dismiss, findingById, undoDismissal } from '../../src/review';
import { finding } from '../support/fake-api';
import { Repository } from '../support/repository';
import { reviewed } from '../support/review';
import {
  Author,
  isAmbiguous,
  fileAt,
  FILES,
  filesOf,
  fixOf,
  functionsIn,
  holds,
  kindOf,
  lineOf,
  linesOf,
  locate,
  pathOf,
  problemsIn,
  spliced,
  WORDINGS,
} from './program';

/** A lens sees the first of these only once the second has been dismissed. */
const MASKED = ['count', 'price'];
const FAULTS = [['price'], ['count'], ['price', 'count'], MASKED, MASKED];
const pick = (items, n) => items[n % items.length];
const texts = (lines) => lines.map(({ text }) => text);
/** The scripted model writes the problem's name in its rationale, which the engine only passes on. */
const problemOf = ({ rationale }) => /L\d+:\w+/.exec(rationale)?.[0];
const placesFor = (version, file) => [
  ...functionsIn(version).flatMap((one) => (one.file === file ? one.at : [])),
  version[file].length,
];

/** A real repository, beside the truth about it. Each step takes three numbers, which choose what it acts on. */
export class World {
  author = new Author();
  repository = new Repository();
  story = [];
  branch = 'main';
  /** By branch, the problems that its reviews have shown as Blocks: under which id, and in which version. */
  shown = { main: new Map() };
  dismissed = new Map();
  resolved = new Set();
  /** Raised anew when its dismissal had lapsed. After an undo it has two ids, which only a verifier can join. */
  twice = new Set();
  fixes = [];
  last;

  constructor(api, reached) {
    const { author } = this;
    const start = Object.fromEntries(FILES.map((file) => [file, author.function(author.statement([]))]));
    Object.assign(this, {
      api,
      reached,
      start,
      index: start,
      work: start,
      tips: { main: start, spare: start },
    });
    this.repository.commit(filesOf(start)).git('tag', 'start');
    this.repository.git('branch', 'spare');
  }

  get head() {
    return this.tips[this.branch];
  }

  reach(situation) {
    this.reached[situation] = (this.reached[situation] ?? 0) + 1;
  }

  edit(version, what) {
    const remembered = [...Object.values(this.shown), this.dismissed].flatMap((map) => [...map.values()]);
    const known = [this.index, ...Object.values(this.tips), ...remembered.map((one) => one.version)];
    if (known.some((other) => isAmbiguous(other, version) || isAmbiguous(version, other))) return;
    this.story.push(what);
    this.work = version;
    this.repository.write(filesOf(version));
  }

  flagged(n) {
    const line = pick(
      linesOf(this.work).filter(({ faults }) => faults.length > 0),
      n,
    );
    return line && locate(this.work, line.id);
  }

  addFunction(body, n, what) {
    const file = pick([FILES[0], ...FILES], n);
    const at = pick(placesFor(this.work, file), n >> 2);
    this.edit(spliced(this.work, file, at, 0, ...this.author.function(body)), `${what} at ${file}:${at + 1}`);
  }

  plant(a, b) {
    const body = this.author.statement(pick(FAULTS, a));
    this.addFunction(body, b, `plant ${body[3].id}`);
  }

  insertAbove(a, b) {
    const { file, at } = this.flagged(a) ?? { file: FILES[0], at: 1 };
    const line = this.author.line(
      b % 2 ? `  ${this.author.name('log')}();` : `// ${this.author.name('note')}`,
    );
    this.edit(spliced(this.work, file, b % 2 ? at : 0, 0, line), `insert in ${file}: ${line.text}`);
  }

  rename(a) {
    const { file, at, line } = this.flagged(a) ?? {};
    if (!line) return;
    const text = line.text.replace(/order\d+/, this.author.name('order'));
    this.edit(spliced(this.work, file, at, 1, { ...line, text }), `rename on ${line.id}`);
  }

  renameFile(a) {
    const { file } = this.flagged(a) ?? { file: FILES[0] };
    const path = `${this.author.name(file.slice(0, -3))}.js`;
    // In a commit of its own: among many edits, git cannot tell a rename.
    this.commit(1);
    this.repository.write({ [pathOf(this.work, file)]: null });
    this.edit({ ...this.work, paths: { ...this.work.paths, [file]: path } }, `rename ${file} to ${path}`);
    this.commit(1);
  }

  twinLine(a, b, c) {
    const { line } = this.flagged(a) ?? {};
    if (!line) return;
    const { file, at, lines } = pick(functionsIn(this.work), b);
    const twin = this.author.statement(c % 2 ? line.faults : [], line.text);
    const where = c & 2 ? at + 1 : at + lines.length - 2;
    this.edit(spliced(this.work, file, where, 0, ...twin), `twin ${twin[3].id} of ${line.id}`);
  }

  twinFunction(a, b, c) {
    const { line } = this.flagged(a) ?? {};
    if (!line) return;
    const { lines } = functionsIn(this.work).find((one) => one.lines.includes(line));
    const body = lines.slice(1, -2).map(({ text, faults }) => this.author.line(text, c % 2 ? faults : []));
    this.addFunction(body, b, `twin the function of ${line.id}`);
  }

  moveFunction(a, b, c) {
    const { file, at, lines } = pick(functionsIn(this.work), a);
    const without = spliced(this.work, file, at, lines.length);
    const to = c % 4 ? file : pick(FILES, b);
    this.edit(
      spliced(without, to, pick(placesFor(without, to), b), 0, ...lines),
      `move ${lines[0].text} to ${to}`,
    );
  }

  deleteFunction(a) {
    const all = functionsIn(this.work);
    const { file, at, lines } = pick(all, a);
    if (all.length > 2) this.edit(spliced(this.work, file, at, lines.length), `delete ${lines[0].text}`);
  }

  stage() {
    this.story.push('stage');
    this.repository.stage();
    this.index = this.work;
  }

  commit(a) {
    if (a % 2) this.stage();
    this.story.push('commit');
    this.repository.git('commit', '-q', '--allow-empty', '-m', 'Change');
    this.tips[this.branch] = this.index;
  }

  switchBranch(a, b) {
    const others = Object.keys(this.tips).filter((name) => name !== this.branch);
    const isNew = a % 2 === 0;
    const name = isNew ? this.author.name('topic') : pick(others, b);
    const bringsWork = isNew || this.tips[name] === this.head;
    if (!bringsWork) this.commit(1);
    this.story.push(`switch to ${name}`);
    this.repository.git('checkout', '-q', ...(isNew ? ['-b'] : []), name);
    const brought = [...this.shown[this.branch]].filter(
      ([problem]) => bringsWork && !locate(this.head, lineOf(problem)),
    );
    this.shown[name] = new Map([...(this.shown[name] ?? []), ...brought]);
    this.tips[name] ??= this.head;
    this.branch = name;
    if (!bringsWork) this.work = this.index = this.head;
    this.reach(isNew ? 'a new branch' : 'an existing branch');
  }

  async dismiss(a) {
    const one = pick(this.last?.open ?? [], a);
    if (!one || this.dismissed.has(problemOf(one))) return;
    this.story.push(`dismiss ${problemOf(one)} (${one.id})`);
    const site = { folder: this.repository.root };
    await dismiss(site, await findingById(site, one.id), { reason: 'Agreed' });
    this.dismissed.set(problemOf(one), { id: one.id, version: this.last.version });
  }

  async undo(a) {
    const [problem, { id } = {}] = pick([...this.dismissed], a) ?? [];
    if (!problem) return;
    this.story.push(`undo the dismissal of ${problem}`);
    assert.ok((await undoDismissal({ folder: this.repository.root }, id)).own);
    this.dismissed.delete(problem);
    if (Object.values(this.shown).some((all) => (all.get(problem)?.id ?? id) !== id)) this.twice.add(problem);
    this.reach('a dismissal undone');
  }

  fix(a) {
    const one = pick(this.last?.open.filter(({ fix }) => fix.edit) ?? [], a);
    const found = one && this.fixPlace(one);
    if (!found || !holds(this.work, problemOf(one))) return;
    const lines = fixOf(found.line, kindOf(problemOf(one)));
    assert.equal(texts(lines).join('\n'), one.fix.edit.replacement, 'the fix is for its own line');
    this.edit(spliced(this.work, found.file, found.at, 1, ...lines), `fix ${problemOf(one)}`);
    if (holds(this.work, problemOf(one))) return;
    this.fixes.push(problemOf(one));
    this.reach('a fix applied');
  }

  undoFix() {
    const problem = this.fixes.pop();
    const isGuard = problem && kindOf(problem) === 'count';
    const found = problem && locate(this.work, `${isGuard ? 'guard ' : ''}${lineOf(problem)}`);
    if (!found) return;
    const back = isGuard ? [] : [{ ...found.line, text: found.line.text.replace('Number(price)', 'price') }];
    this.edit(spliced(this.work, found.file, found.at, 1, ...back), `undo the fix of ${problem}`);
  }

  /** Where the editor would make a finding's fix. */
  fixPlace({ fix: { edit } }) {
    const file = fileAt(edit.place.file);
    const [follower, lines] = [followerOf(edit, this.last.texts[edit.place.file]), texts(this.work[file])];
    follower.update(lines);
    if (fixStateOf(edit, follower, lines) !== 'ready') return undefined;
    return { file, at: follower.line - 1, line: this.work[file][follower.line - 1] };
  }

  checkMarkers() {
    for (const one of this.last?.open.filter(({ quote }) => quote.code !== '') ?? []) {
      const { place, quote } = one;
      const [own, lines] = [lineOf(problemOf(one)), this.work[fileAt(place.file)]];
      const follower = new Follower({ ...quote, place, text: this.last.texts[place.file] });
      follower.update(texts(lines));
      if (follower.found) assert.equal(lines[follower.line - 1].id, own, 'a marker is on other code');
      if (follower.found && follower.line !== place.start && hasTwin(this.work, own))
        this.reach('a marker moved among twins');
      const fixed = one.fix.edit && this.fixPlace(one);
      if (fixed) assert.equal(fixed.line.id, own, 'a fix is on other code');
    }
  }

  async review(a, b, c) {
    const kind = pick(['uncommitted', 'staged', 'since-last', 'branch'], a);
    const model = pick(['repeats', 'rewords', 'silent', 'fails', 'rewords', 'unverified', 'repeats'], b);
    const version = { staged: this.index, branch: this.head }[kind] ?? this.work;
    const base = kind === 'branch' ? this.start : this.head;
    const isNew = (problem) => !locate(base, lineOf(problem));
    const isMasked = (problem) =>
      kindOf(problem) === 'count' &&
      locate(version, lineOf(problem)).line.faults === MASKED &&
      !this.dismissed.has(`${lineOf(problem)}:price`);
    // A lens may overlook every other problem.
    const raised = ['silent', 'fails'].includes(model)
      ? []
      : problemsIn(version).filter(
          (problem, i) => isNew(problem) && !isMasked(problem) && (c % 3 > 0 || (i + c) % 2 === 0),
        );
    const findings = raised.map((problem) => claimOf(version, problem, model === 'repeats' ? 0 : c));
    const refusal = { status: 400 };
    this.api.requests.length = 0;
    this.api.answers =
      model === 'fails'
        ? { '*': refusal }
        : {
            'lens:bugs': { findings },
            verify: model === 'unverified' ? refusal : (request) => honestVerifier(request, version),
          };

    this.story.push(`review ${kind}, ${model}: ${raised}`);
    const scope = kind === 'branch' ? { kind, base: 'start' } : { kind };
    const request = { scope, outputDir: undefined, intent: `Step ${this.story.length}` };
    const result = await reviewed(this.repository, {}, request, { api: this.api }).catch((error) => {
      if (!['empty_change', 'no_last_review'].includes(error.code)) throw error;
      return { error: error.code };
    });
    if (result.error === 'no_last_review') return;
    const all = result.review?.findings ?? [];
    const { resolved = [], notChecked = [] } = result.review?.comparison ?? {};
    this.story.push(
      ...all.map(
        (one) => `    ${one.id} ${problemOf(one)} ${one.status.is} ${one.place.file}:${one.place.start}`,
      ),
      `    ${result.error ?? `resolved: ${resolved.map(({ id }) => id)}`}`,
    );
    const open = all.filter(({ status, severity }) => status.is === 'open' && severity === 'Block');
    const isAnswering = !['fails', 'unverified'].includes(model);
    const shown = this.shown[this.branch];
    const openAs = (problem) => open.filter((one) => problemOf(one) === problem);

    for (const [problem, before] of shown) {
      if (!holds(version, problem) || this.dismissed.has(problem)) continue;
      assert.ok(!resolved.some(({ id }) => id === before.id), `${problem} is resolved, but still holds`);
      const isOwed = kind === 'since-last' && before.branch === this.branch && !this.resolved.has(problem);
      if (!isNew(problem) && !(isOwed && isUntouched(before.version, version, problem))) continue;
      // Only a verifier can tell that a fix was undone.
      if (this.resolved.has(problem) && !(isAnswering && isUntouched(before.version, version, problem)))
        continue;
      assert.ok(openAs(problem).length > 0, `${problem} is lost`);
      if (isAnswering && !this.twice.has(problem))
        assert.equal(openAs(problem)[0].id, before.id, `${problem} has lost its id`);
      this.reach(`a Block stands in ${kind}`);
      this.reach(`a Block stands when the model ${model}`);
      if (this.resolved.has(problem)) this.reach('a Block stands again');
      const { file } = locate(version, lineOf(problem));
      if (pathOf(version, file) !== pathOf(before.version, file)) this.reach('a Block follows its file');
      if (before.branch !== this.branch) this.reach('a Block follows to another branch');
    }
    for (const one of open) {
      const problem = problemOf(one);
      if (isAnswering || !this.twice.has(problem))
        assert.equal(openAs(problem).length, 1, `${problem} is doubled`);
      if (isAnswering && this.api.requests.length > 0 && !notChecked.some(({ id }) => id === one.id))
        assert.ok(holds(version, problem), `${problem} is open, but mended`);
      if (one.quote.code !== '' && locate(version, lineOf(problem)))
        assert.deepEqual(
          [one.place.file, version[fileAt(one.place.file)][one.place.start - 1].id],
          [pathOf(version, fileAt(one.place.file)), lineOf(problem)],
          'it is on other code',
        );
    }
    if (open.length > 0) assert.ok(result.verdict.findings_fail);

    for (const one of all.filter(({ status }) => status.is === 'dismissed')) {
      const covered = this.dismissed.get(problemOf(one));
      assert.equal(one.status.by, covered?.id, `another's dismissal covers ${problemOf(one)}`);
    }
    for (const problem of isAnswering && this.api.asked('lens:bugs').length > 0 ? raised : []) {
      const dismissal = this.dismissed.get(problem);
      // Git may take its twin for the changed line, and then it is set aside in plain sight.
      const isListed = all.some(
        (one) => problemOf(one) === problem && ['open', 'unverified'].includes(one.status.is),
      );
      if (!dismissal) assert.ok(isListed, `${problem} is hidden`);
      const beside = this.dismissed.get(`${lineOf(problem)}:price`);
      if (!shown.has(problem) && beside && isUntouched(beside.version, version, problem))
        this.reach('another problem on a dismissed line');
      if (dismissal && isUntouched(dismissal.version, version, problem)) {
        assert.equal(openAs(problem).length, 0, `${problem} is back, though dismissed`);
        this.reach(`a dismissal holds when the model ${model}`);
      }
    }

    for (const [problem, { id }] of shown)
      if (resolved.some((one) => one.id === id) && this.resolved.add(problem)) this.reach('a Block resolved');
    for (const one of open) {
      shown.set(problemOf(one), { id: one.id, version, branch: this.branch });
      this.resolved.delete(problemOf(one));
    }
    if (!result.error) this.last = { open, version, texts: result.texts };
  }
}

function hasTwin(version, id) {
  const { line } = locate(version, id);
  return linesOf(version).some((other) => other.id !== id && other.text === line.text);
}

/** Its line reads as it did, in the same file, and cannot be taken for another. */
function isUntouched(before, after, problem) {
  const [was, is] = [before, after].map((version) => locate(version, lineOf(problem)));
  const isAlone = is && was && [before, after].every((version) => !hasTwin(version, lineOf(problem)));
  return isAlone && was.file === is.file && was.line.text === is.line.text;
}

function claimOf(version, problem, wording) {
  const { file, at, line } = locate(version, lineOf(problem));
  return finding({
    ...{ file: pathOf(version, file), start_line: at + 1, excerpt: line.text.trim(), category: 'logic' },
    title: pick(WORDINGS[kindOf(problem)], wording),
    rationale: `It is ${problem}.`,
    replacement: texts(fixOf(line, kindOf(problem))).join('\n'),
  });
}

/** Knows what holds, but can name in `same_as` only what its prompt shows. */
function honestVerifier({ instruction }, version) {
  const candidates = [...instruction.matchAll(/<candidate id="([^"]+)"(.*?)<\/candidate>/gs)];
  const verifications = candidates.map(([, id, body]) => {
    const problem = problemOf({ rationale: body });
    const earlier = [...body.matchAll(/<earlier .*?\nfinding id: (\S+)(.*?)<\/earlier/gs)];
    const { file, at, line } =
      locate(version, `guard ${kindOf(problem) === 'count' && lineOf(problem)}`) ??
      locate(version, lineOf(problem)) ??
      locate(version, functionsIn(version)[0].lines[0].id);
    return {
      ...{ candidate_id: id, severity: 'Block', evidence_grade: 'B', explanation: 'I read the code.' },
      verdict: holds(version, problem) ? 'confirmed' : 'rejected',
      evidence: [
        { file: pathOf(version, file), start_line: at + 1, end_line: at + 1, excerpt: line.text.trim() },
      ],
      same_as: earlier.find(([, , rationale]) => problemOf({ rationale }) === problem)?.[1] ?? '',
    };
  });
  return { verifications };
}
