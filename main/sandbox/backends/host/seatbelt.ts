import { tmpdir } from 'node:os';
import type { MacOSSandboxParams } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { listenOnLoopback } from '../../supervisor/child.ts';
import type { Confinement, HostBox } from './host-box.ts';
import { realOrSame } from '../../../platform/paths.ts';
import { operatorHome } from '../../private-paths.ts';
import type { SandboxContext } from '../../sandbox.ts';
import { withOwnPrograms } from '../../toolchains/job-tools.ts';
import { type VisibleFiles, visibleFiles } from '../../visible-files.ts';

/** Seatbelt lets a process read by default, so every place where people keep files is closed. */
const CLOSED = [
  '/Users',
  '/Volumes',
  '/private/tmp',
  '/private/var/folders',
  '/private/var/root',
  '/Library/Keychains',
  '/opt/homebrew/etc',
  '/opt/homebrew/var',
];
const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/dtracehelper'];
/** The library takes a shell string, so the job's words wait in variables that this expands. */
const WORD_VARIABLE = 'BOXSEAT_WORD_';
const JAVA_VARIABLE = `${WORD_VARIABLE}JAVA`;
/** Seatbelt does not take Java's IPv6 form of 127.0.0.1 for loopback. */
const KEEP_JAVA_OPTIONS = `export ${JAVA_VARIABLE}="$JAVA_TOOL_OPTIONS -Djava.net.preferIPv4Stack=true"`;

export function seatbeltSettings(
  visible: VisibleFiles,
  box: HostBox,
  ports: number[],
  context: SandboxContext,
): MacOSSandboxParams {
  const own = [
    box.workDir,
    box.scratchDir,
    ...(box.caches ? [box.caches.shared, box.caches.exclusive] : []),
  ];
  const words = visible.argv.map((_, index) => `"$${WORD_VARIABLE}${index}"`);
  return {
    // The library points TMPDIR at a folder that all of its sandboxes share, and replaces the JVM's options.
    command: `TMPDIR="$${WORD_VARIABLE}TMPDIR" JAVA_TOOL_OPTIONS="$${JAVA_VARIABLE}" exec ${words.join(' ')}`,
    binShell: '/bin/sh',
    setEnvVars: Object.fromEntries(
      [...visible.argv.entries(), ['TMPDIR', box.tempDir]].map(([name, word]) => [
        WORD_VARIABLE + name,
        word,
      ]),
    ),
    needsNetworkRestriction: true,
    allowLocalPorts: ports,
    allowGitConfig: true,
    allowPty: true,
    // Go checks certificates through the system's trustd, and has no TLS without it.
    enableWeakerNetworkIsolation: true,
    readConfig: {
      denyOnly: [],
      literalDenyOnly: [
        ...CLOSED,
        operatorHome(context),
        realOrSame(context.home.dir),
        ...visible.hidden,
      ],
      literalAllowWithinDeny: [...own, ...visible.paths, ...visible.links.keys()],
    },
    writeConfig: { allowOnly: DEVICES, literalAllowOnly: own, denyWithinAllow: [] },
  };
}

/** macOS. The job may connect only to the ports opened here for it. */
export async function seatbelt(context: SandboxContext): Promise<Confinement> {
  const library = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js');
  return {
    scratchRoot: tmpdir(),
    proxied: true,
    forwardsLoopback: true,
    ownProcesses: 0,
    async plan(command, box, _mark, ports) {
      const visible = await visibleFiles(command, context);
      // The loopback is this computer's own, so a mirror on it needs only permission.
      const served = ports.filter(({ at }) => !at);
      const servers = await Promise.all(served.map(({ serve }) => listenOnLoopback(serve)));
      const numbers = [...servers, ...ports.flatMap(({ at }) => at ?? [])].map(({ port }) => port);
      const addresses = served.flatMap(({ variables }, index) =>
        variables.map((name) => [name, `http://127.0.0.1:${numbers[index]}`] as const),
      );
      const wrapped = library.wrapCommandWithSandboxMacOS(
        seatbeltSettings(visible, box, numbers, context),
      );
      return {
        argv: ['/bin/sh', '-c', `${KEEP_JAVA_OPTIONS}; exec ${wrapped}`],
        path: withOwnPrograms(visible.path, box.homeDir),
        variables: visible.variables,
        addresses: Object.fromEntries(addresses),
        release: () => servers.forEach(({ server }) => server.close()),
      };
    },
  };
}
