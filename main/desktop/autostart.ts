import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

// Electron has no login items on Linux, where a desktop entry in this folder does the job.
const entryFile = () =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'boxseat.desktop');

/** A desktop entry is unescaped twice: as a string value, and then as a command line. */
function quoted(argument: string): string {
  const inQuotes = argument.replace(/["`$\\]/g, '\\$&');
  return `"${inQuotes.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}

export function desktopEntry(argv: string[]): string {
  const command = argv.map(quoted).join(' ');
  return `[Desktop Entry]\nType=Application\nName=Boxseat\nExec=${command}\nTerminal=false\n`;
}

export function hasAutostart(): boolean {
  return existsSync(entryFile());
}

export function addAutostart(argv: string[]): void {
  mkdirSync(dirname(entryFile()), { recursive: true });
  writeFileSync(entryFile(), desktopEntry(argv));
}

export function removeAutostart(): void {
  rmSync(entryFile(), { force: true });
}
