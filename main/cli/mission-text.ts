// What the CLI prints. The JSON is a promise to scripts, so it does not follow the window's views.
import { explain, type Reason } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Letter } from '../api/views/letters.ts';
import type {
  Grade,
  LandingPreview,
  MissionCard,
  MissionDetail,
  MissionPage,
} from '../api/views/missions.ts';

function cardAsJson({ id, kind, phase, title, confidential }: MissionCard) {
  return { mission_id: id, kind, phase, title: confidential ? '(a private job)' : title };
}

export function pageAsJson({ cards, total }: MissionPage) {
  return { missions: cards.map((card) => ({ ...cardAsJson(card), head: card.head })), total };
}

export function pageAsText({ cards, total }: MissionPage): string {
  if (total === 0) return 'No missions yet.';
  const rows = cards.map((card) => {
    const when = oneLine(card.head.updated_at.slice(0, 19));
    return `${card.id}  ${card.phase.padEnd(10)}  ${when}  ${cardAsJson(card).title}`;
  });
  const rest =
    cards.length < total ? [`${cards.length} of ${total}. --offset shows the others.`] : [];
  return [...rows, ...rest].join('\n');
}

export function missionAsJson(mission: MissionDetail) {
  return {
    ...cardAsJson(mission),
    result_commit: mission.resultCommit,
    placement: mission.placement,
    damage: mission.damage,
    gate_log: mission.failedLog?.path,
    letters: mission.letters.map(({ letter }) => letter),
    letter_ids: mission.letters.map(({ id }) => id),
  };
}

function gistOf({ verdict, gate, receipt }: Letter): string {
  const parts = [
    gate && `${gate.command}: exit ${gate.exit_status}`,
    verdict?.gist,
    receipt && `receipt ${receipt.store_version}`,
  ];
  return oneLine(parts.filter(Boolean).join('; '), 600);
}

/** The log is a program's output, so its control characters are removed and its layout is kept. */
function failedLogOf({ failedLog, confidential }: MissionDetail): string[] {
  if (!failedLog) return [];
  const tail = confidential || !failedLog.tail ? [] : failedLog.tail.split('\n');
  const clean = (line: string) => `  | ${line.replace(/[\p{Cc}\p{Cf}]/gu, ' ')}`.trimEnd();
  return [...tail.map(clean), `The whole log: ${failedLog.path}`];
}

export function refusalOf(refusal: Reason, { missionId, remedy }: LandingPreview): Reason {
  if (!remedy) return refusal;
  const command =
    remedy === 'run_gate' ? `gate ${missionId}` : `follow-up ${missionId} --packet FILE`;
  return { ...refusal, fix: `${refusal.fix} See "boxseat mission ${command}".` };
}

export function missionAsText(mission: MissionDetail): string {
  const { phase, kind, reason, confidential, damage, resultCommit, placement } = mission;
  const lines = [
    `${mission.id}  ${cardAsJson(mission).title}`,
    ...mission.letters.map(({ id, letter }) =>
      `  ${letter.mission_seq}  ${id}  ${letter.phase.padEnd(10)}  ${gistOf(letter)}`.trimEnd(),
    ),
    ...failedLogOf(mission),
    placement && oneLine(`Pod: ${placement.namespace}/${placement.pod}, on ${placement.node}`),
    resultCommit && `Result: ${resultCommit}`,
    !confidential && reason?.fix && oneLine(reason.fix),
    damage && oneLine(explain(damage)),
    phase === 'merge_wait' &&
      kind === 'local' &&
      `The gate is green. Land it in the window, or with "boxseat mission land ${mission.id}".`,
  ];
  return lines.filter(Boolean).join('\n');
}

/** File names and the gate's command may be an agent's, so every line is cleaned. */
export function landingAsText(
  mission: MissionDetail,
  preview: LandingPreview,
  grade: Grade,
): string {
  const { command, exit_status, ended_at, artifact_hash } = preview.candidate?.evidence ?? {};
  const lines = [
    `${mission.id}  ${cardAsJson(mission).title}`,
    `Gate: ${command}, exit ${exit_status}, at ${ended_at}`,
    `Hash of its log: ${artifact_hash}`,
    `Result: ${mission.resultCommit}, +${grade.linesAdded} -${grade.linesRemoved}`,
    ...grade.files.map(({ status, path }) => `- ${status} ${path}`),
    ...grade.flags.map((flag) => `Look: ${explain(flag)}`),
    ...(preview.message ? [`Commit message: ${preview.message}`] : []),
    'Landing will:',
    ...preview.effects.map((effect) => `- ${effect}`),
  ];
  return lines.map((line) => oneLine(line, 600)).join('\n');
}

export function gradeAsJson(grade: Grade): unknown {
  const snakeCase = (name: string) =>
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return JSON.parse(JSON.stringify(grade), (_name, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).map(([name, member]) => [snakeCase(name), member]))
      : value,
  );
}
