// The execution grade. It reports, gates nothing, and says what it did not check.
import { readFile } from 'node:fs/promises';
import type { Reason } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import type { Home } from '../home/home.ts';
import { gradeAsMarkdown } from './grade-markdown.ts';
import { sha256 } from './letter.ts';
import { headOf } from './letter-store.ts';
import { OPEN_PHASES, refuseIf } from './letter-rules.ts';
import { filesOf } from './parts.ts';
import { type MissionRecord, recordOf, savedCommit } from './records.ts';
import type { ResultParts } from './result.ts';
import { isTestPath } from './test-output.ts';
import type { Grade } from '../api/views/missions.ts';

const GATE_SETTINGS =
  /^(?:package\.json|Makefile|justfile|pyproject\.toml|pytest\.ini|tox\.ini|Cargo\.toml|(?:vitest|jest)\.config\.\w+|\.maxplayer\/.*|\.github\/workflows\/.*)$/;

export function requireGradable({ kind, phase }: MissionRecord): void {
  refuseIf(kind === 'imported', 'foreign_letter', 'An imported mission has no work to grade.');
  refuseIf(OPEN_PHASES.includes(phase), 'not_finished', 'A mission is graded once it has ended.');
}

function flagsOf(record: MissionRecord, files: Grade['files'], gateWords: string[]): Reason[] {
  const tests = files.filter(({ isTest }) => isTest);
  const old = tests.filter(({ status }) => status !== 'added');
  const gateFiles = files.filter(
    ({ path }) =>
      GATE_SETTINGS.test(path) || gateWords.includes(path) || gateWords.includes(`./${path}`),
  );
  const flags: [code: string, applies: unknown, sentence: string][] = [
    ['empty_diff', savedCommit(record) && files.length === 0, 'The agent changed nothing.'],
    [
      'tests_edited',
      old.length > 0,
      `The agent edited or deleted ${count(old.length, 'existing test file')}, so the gate may ask less than it did.`,
    ],
    [
      'tests_added',
      tests.length > old.length,
      `The agent added ${count(tests.length - old.length, 'test file')}.`,
    ],
    [
      'gate_edited',
      gateFiles.length > 0,
      `The agent changed ${count(gateFiles.length, 'file')} that may decide what the gate runs.`,
    ],
  ];
  return flags.flatMap(([code, applies, sentence]) => (applies ? [{ code, sentence }] : []));
}

function notCheckedIn({ kind, facts }: MissionRecord, gate: Grade['gate']): string[] {
  const gaps: [applies: unknown, sentence: string][] = [
    [true, 'Whether the change does what the task asked.'],
    [true, 'Whether it merges with later commits.'],
    [!gate || gate.exit_status < 0, 'Anything that a gate would show: none ran to its end.'],
    [facts.gate?.type === 'structural', "Behaviour: the gate checked only the delivery's form."],
    [!facts.redProof, 'Whether the tests fail without the change: no red proof was run.'],
    [
      // Format 1 recorded no such thing, and ran the gate in the agent's own folder.
      gate && kind === 'local' && facts.hasCheckout === undefined,
      'The effect of ignored files that the agent left for the gate.',
    ],
    [gate && gate.logMatches === undefined, "The gate's log, which is no longer kept."],
  ];
  return gaps.flatMap(([applies, sentence]) => (applies ? [sentence] : []));
}

function whyNoCommit({ facts }: MissionRecord): string {
  if (facts.commit) return 'Retention has removed the commit, so it was not checked.';
  return facts.outcome?.kind === 'answered'
    ? 'The result is an answer, with no commit.'
    : 'The mission made no commit.';
}

export async function gradeOf(parts: ResultParts & { home: Home }, id: string): Promise<Grade> {
  const record = recordOf(parts.store, id);
  requireGradable(record);
  const { facts } = record;
  const commit = savedCommit(record);
  const repo = parts.delivery.repo(id);
  const lineage = commit
    ? await repo.lineage(commit)
    : { ok: false, sentence: whyNoCommit(record) };
  const changes = commit ? await repo.changes(commit) : [];
  const files = changes.map((change) => ({ ...change, isTest: isTestPath(change.path) }));
  const ran = headOf(parts.store, id).letter.gate;
  const log = await readFile(filesOf(parts.home, id).gateLog).catch(() => undefined);
  const gate = ran && { ...ran, logMatches: log && `sha256:${sha256(log)}` === ran.artifact_hash };
  const grade = {
    missionId: id,
    lineage: { ...lineage, baseCommit: facts.base, resultCommit: facts.commit },
    files,
    linesAdded: files.reduce((sum, { linesAdded = 0 }) => sum + linesAdded, 0),
    linesRemoved: files.reduce((sum, { linesRemoved = 0 }) => sum + linesRemoved, 0),
    flags: flagsOf(record, files, gate?.command.split(' ') ?? []),
    gate,
    redProof: facts.redProof,
    notChecked: notCheckedIn(record, gate),
  };
  return { ...grade, markdown: gradeAsMarkdown(grade) };
}
