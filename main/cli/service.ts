import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { appRoot } from '../platform/app-files.ts';
import { explainDiskError, writeFileDurably } from '../platform/files.ts';
import { Problem } from '../platform/problem.ts';
import { homeAt } from '../home/home.ts';
import type { CommandContext } from './context.ts';
import { contextOf } from './program.ts';
import { serviceFile } from './service-files.ts';

const indented = (commands: string[]) => commands.map((command) => `  ${command}`).join('\n');

function serviceFor({ homeDir }: CommandContext) {
  const { platform, env } = process;
  return serviceFile({
    platform,
    env,
    homeDir,
    userHome: homedir(),
    launcher: join(appRoot, 'bin', 'boxseat'),
  });
}

function install(context: CommandContext, flags: { print?: boolean }): void {
  const { name, file, text, start } = serviceFor(context);
  if (flags.print) return context.print({ name, file, text }, text.trimEnd());
  if (!existsSync(homeAt(context.homeDir).configFile)) {
    throw new Problem(
      'no_config',
      `${context.homeDir} has no config.toml for a service to run by.`,
      {
        fix: 'Run "boxseat seller" there once, with its flags, or finish set-up in the app.',
      },
    );
  }
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    throw explainDiskError(error, dirname(file));
  }
  writeFileDurably(file, text);
  context.print(
    { name, file, start },
    `Wrote ${file}. To start it now and at every boot:\n${indented(start)}`,
  );
}

function uninstall(context: CommandContext): void {
  const { name, file, stop } = serviceFor(context);
  const removed = existsSync(file);
  rmSync(file, { force: true });
  // The link that "systemctl enable" made.
  rmSync(join(dirname(file), 'default.target.wants', `${name}.service`), { force: true });
  const text = removed
    ? `Removed ${file}. If it is running:\n${indented(stop)}`
    : 'This home has no service.';
  context.print({ name, file, removed }, text);
}

export function addServiceCommands(program: Command): void {
  const service = program.command('service').description('have the system run the seat');
  service
    .command('install')
    .description('write a systemd user unit, or a launchd agent on macOS')
    .option('--print', 'show the file, and write nothing')
    .action((flags: { print?: boolean }, command: Command) => install(contextOf(command), flags));
  service
    .command('uninstall')
    .description('remove that file')
    .action((_flags: unknown, command: Command) => uninstall(contextOf(command)));
}
