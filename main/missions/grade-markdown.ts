import { count, oneLine } from '../platform/text.ts';
import type { Grade } from '../api/views/missions.ts';

const MOST_FILES = 200;

/** File names, commands and test names are other people's text. In a code span they stay text. */
function code(text: string): string {
  const line = oneLine(text, 300);
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `${fence}${line}${fence}` : `${fence} ${line} ${fence}`;
}

function section(title: string, items: (string | false | undefined)[]): string {
  const bullets = items.filter(Boolean).map((item) => `- ${item}\n`);
  return bullets.length > 0 ? `\n### ${title}\n\n${bullets.join('')}` : '';
}

function fileLine({ path, status, linesAdded, linesRemoved, isTest }: Grade['files'][number]) {
  const size = linesAdded === undefined ? 'binary' : `+${linesAdded} −${linesRemoved}`;
  return `${code(path)}: ${status}, ${size}${isTest ? ', **test**' : ''}`;
}

export function gradeAsMarkdown(grade: Omit<Grade, 'markdown'>): string {
  const { lineage, files, gate, redProof } = grade;
  return [
    `## Execution grade for ${grade.missionId}\n`,
    section('Lineage', [
      lineage.sentence,
      lineage.baseCommit && `Base: ${code(lineage.baseCommit)}`,
      lineage.resultCommit && `Result: ${code(lineage.resultCommit)}`,
    ]),
    section(
      'Flags',
      grade.flags.map(({ sentence }) => sentence),
    ),
    section(`${count(files.length, 'file')} changed, +${grade.linesAdded} −${grade.linesRemoved}`, [
      ...files.slice(0, MOST_FILES).map(fileLine),
      files.length > MOST_FILES && `and ${files.length - MOST_FILES} more`,
    ]),
    section('Gate', [
      gate &&
        `${code(gate.command)} ${gate.exit_status < 0 ? 'was cut short' : `ended with status ${gate.exit_status}`}.`,
      gate && `Log: ${code(gate.artifact_hash)}`,
      gate?.logMatches === false && '**The saved log no longer matches that hash.**',
    ]),
    section(`Red proof: ${redProof?.outcome}`, [
      redProof?.sentence,
      ...(redProof?.failedTests.map(code) ?? []),
    ]),
    section('Not checked', grade.notChecked),
  ].join('');
}
