// What the CLI prints. The JSON is a promise to scripts, so it does not follow the window's views.
import { explain } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';
import type { Letter } from './letter.ts';
import type { Grade, MissionCard, MissionDetail, MissionPage } from './views.ts';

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
    damage: mission.damage,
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

export function missionAsText(mission: MissionDetail): string {
  const { phase, kind, reason, confidential, damage, resultCommit } = mission;
  const lines = [
    `${mission.id}  ${cardAsJson(mission).title}`,
    ...mission.letters.map(({ id, letter }) =>
      `  ${letter.mission_seq}  ${id}  ${letter.phase.padEnd(10)}  ${gistOf(letter)}`.trimEnd(),
    ),
    resultCommit && `Result: ${resultCommit}`,
    !confidential && reason?.fix && oneLine(reason.fix),
    damage && oneLine(explain(damage)),
    phase === 'merge_wait' && kind === 'local' && 'The gate is green. Land it in the window.',
  ];
  return lines.filter(Boolean).join('\n');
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
