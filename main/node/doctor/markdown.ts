import type { DoctorReport } from './report.ts';

/** Details quote agents and servers, so every mark that Markdown would act on is escaped. */
function cell(text: string): string {
  return text.replace(/[\\`*_[\]<>|~&!]/g, '\\$&');
}

export function reportAsMarkdown({ delivery_path, checks }: DoctorReport): string {
  const rows = checks.map(
    ({ id, status, detail, fix }) => `| ${[id, status, detail, fix].map(cell).join(' | ')} |`,
  );
  return [
    '# Boxseat doctor report',
    '',
    `Delivery path: **${delivery_path.path}**. ${cell(delivery_path.reason)}`,
    '',
    '| Check | Status | Detail | Fix |',
    '| --- | --- | --- | --- |',
    ...rows,
    '',
  ].join('\n');
}
