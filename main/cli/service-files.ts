// The file that has the system run `boxseat seller`: a systemd user unit, or a launchd agent.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Problem } from '../platform/problem.ts';

/** Each start proves the agent, which costs tokens, so a seat that fails is not hurried. */
const RESTART_SECS = 60;

export interface ServiceSpec {
  platform: NodeJS.Platform;
  /** The `boxseat` script. */
  launcher: string;
  homeDir: string;
  userHome: string;
  env: { PATH?: string; XDG_CONFIG_HOME?: string };
}

export interface ServiceFile {
  name: string;
  file: string;
  text: string;
  /** Shell commands for the operator. */
  start: string[];
  stop: string[];
}

export function serviceFile(spec: ServiceSpec): ServiceFile {
  const { platform, launcher, homeDir, userHome, env } = spec;
  if (/\p{Cc}/u.test(launcher + homeDir + (env.PATH ?? ''))) {
    throw new Problem('bad_home', 'A service cannot name a folder that has a control character.');
  }
  const digest = createHash('sha256').update(homeDir).digest('hex').slice(0, 8);
  const name = homeDir === join(userHome, '.boxseat') ? 'boxseat' : `boxseat-${digest}`;
  const argv = [
    '/bin/sh',
    launcher,
    'seller',
    '--home',
    homeDir,
    '--non-interactive',
    '--wait-for-unlock',
  ];
  if (platform === 'linux') return systemdUnit(name, argv, spec);
  if (platform === 'darwin') return launchdAgent(`app.${name}.seller`, argv, spec);
  throw new Problem('unsupported', 'A service can be installed on Linux and macOS only.', {
    fix: 'In the app, switch on starting at login.',
  });
}

function systemdUnit(
  name: string,
  argv: string[],
  { homeDir, userHome, env }: ServiceSpec,
): ServiceFile {
  const literal = (text: string) => text.replaceAll('%', '%%');
  const quoted = (text: string) => `"${literal(text).replace(/["\\]/g, '\\$&')}"`;
  const command = argv.map((word) => quoted(word).replaceAll('$', () => '$$'));
  const text = `[Unit]
Description=Boxseat seller

[Service]
ExecStart=${command.join(' ')}
Environment=${quoted(`PATH=${env.PATH ?? ''}`)}
EnvironmentFile=-${literal(join(homeDir, 'service.env'))}
# "boxseat stop" ends the seat with 0, and it then stays stopped.
Restart=on-failure
RestartSec=${RESTART_SECS}
# Only the seat gets the signal, so that its jobs are left to resume and do not fail.
KillMode=mixed
# A job that runs out of memory must not end the seat.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
  const folder = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'systemd', 'user');
  return {
    name,
    file: join(folder, `${name}.service`),
    text,
    start: [
      'systemctl --user daemon-reload',
      `systemctl --user enable --now ${name}`,
      'loginctl enable-linger',
    ],
    stop: [`systemctl --user stop ${name}`, 'systemctl --user daemon-reload'],
  };
}

function launchdAgent(name: string, argv: string[], { userHome, env }: ServiceSpec): ServiceFile {
  const string = (text: string) =>
    `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`;
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict><key>PATH</key>${string(env.PATH ?? '')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key>
  <dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECS}</integer>
</dict>
</plist>
`;
  return {
    name,
    file: join(userHome, 'Library', 'LaunchAgents', `${name}.plist`),
    text,
    start: [`launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/${name}.plist`],
    stop: [`launchctl bootout gui/$(id -u)/${name}`],
  };
}
