import type { Command } from 'commander';
import { contextOf } from './program.ts';

export function addClusterCommands(program: Command): void {
  program
    .command('cluster')
    .description('run jobs on Kubernetes')
    .command('manifests')
    .description("print the namespace, role, quota and network policies for this seat's settings")
    .action(async (_flags: unknown, command: Command) => {
      const context = contextOf(command);
      const yaml = await context.withRecords((client) => client.request('clusterManifests'));
      context.print({ yaml }, yaml.trimEnd());
    });
}
