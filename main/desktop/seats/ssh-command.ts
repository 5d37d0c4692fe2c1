import { Problem, type Reason } from '../../platform/problem.ts';
import { oneLine } from '../../platform/text.ts';

/** Where a seat runs, as the operator typed it. */
export interface SshTarget {
  /** `host`, `user@host`, either with `:port`, or a name from ssh's own config. */
  host: string;
  /** The seat's home there, if not the usual one. */
  home?: string;
  /** Where `boxseat` is there, if not on the PATH of a login without a terminal. */
  program?: string;
}

// ssh may put the user and the host into a ProxyCommand, so they hold nothing that a shell reads.
const DESTINATION =
  /^(?:(?<user>\w[\w.@-]*)@)?(?:(?<name>\w[\w.-]*)|\[(?<address>[\da-f:]+)\])(?::(?<port>\d{1,5}))?$/i;
// Between single quotes, sh, fish and csh agree on every other character.
const NOT_QUOTABLE = /['\\!\p{Cc}]/u;

const OPTIONS = [
  // There is no terminal to answer a question, and an unknown host key must stay refused.
  'BatchMode=yes',
  'ConnectTimeout=15',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
  // That computer runs strangers' tasks, so it gets no way back into this one.
  'ClearAllForwardings=yes',
  'ForwardAgent=no',
  'ForwardX11=no',
  'RemoteCommand=none',
];

function readHost(typed: string) {
  const text = typed.trim().replace(/^ssh(\s+|:\/\/)/, '');
  const { user, name, address, port } = DESTINATION.exec(text)?.groups ?? {};
  const host = name ?? address;
  if (!host || (port && !(Number(port) >= 1 && Number(port) <= 65_535))) {
    throw new Problem('bad_host', `“${oneLine(typed, 60)}” is not the name of a computer.`, {
      fix: 'Write it like me@example.com or me@example.com:2222. Other options belong in ~/.ssh/config.',
    });
  }
  return [...(port ? ['-p', port] : []), user ? `${user}@${host}` : host];
}

/** ssh hands its command to the remote shell, which is to expand only a leading `~/`. */
function quoted(path: string): string {
  if (NOT_QUOTABLE.test(path) || path.startsWith('-')) {
    throw new Problem('bad_path', `The path “${oneLine(path, 60)}” cannot be sent over ssh.`, {
      fix: 'Use one that does not start with a dash and has no quote, backslash or exclamation mark.',
    });
  }
  return path.startsWith('~/') ? `~/'${path.slice(2)}'` : `'${path}'`;
}

/** Throws when something typed could be taken for an option or for shell code. */
export function sshArguments({ host, home, program }: SshTarget): string[] {
  const login = readHost(host);
  const command = [
    quoted(program || 'boxseat'),
    ...(home ? ['--home', quoted(home)] : []),
    'bridge',
  ];
  const options = OPTIONS.flatMap((option) => ['-o', option]);
  return ['-T', ...options, ...login.slice(0, -1), '--', ...login.slice(-1), command.join(' ')];
}

export interface SshEnding {
  /** Of the failure to start ssh at all. */
  code?: string;
  exitCode?: number;
  stderr: string;
}

/** Why ssh ended before the seat answered. */
export function whySshFailed({ host, program }: SshTarget, ending: SshEnding): Reason {
  const { code, exitCode, stderr } = ending;
  const byHand = `“ssh ${readHost(host).join(' ')}”`;
  const sshSays = (words: RegExp) => exitCode === 255 && words.test(stderr);
  if (code === 'ENOENT') {
    return {
      code: 'no_ssh',
      sentence: 'This computer has no ssh.',
      fix: 'Install the OpenSSH client.',
    };
  }
  if (sshSays(/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/)) {
    return {
      code: 'host_key_changed',
      sentence: `The host key of ${host} is not the one that ssh knows. Another computer may be posing as it.`,
      fix: `If you reinstalled it, run ${byHand} in a terminal and follow what it says.`,
    };
  }
  if (sshSays(/Host key verification failed/)) {
    return {
      code: 'host_key_unknown',
      sentence: `ssh does not know the host key of ${host} yet.`,
      fix: `Run ${byHand} once in a terminal, check the fingerprint and accept it.`,
    };
  }
  if (sshSays(/Permission denied \(|Too many authentication failures/)) {
    return {
      code: 'login_refused',
      sentence: `${host} refused the login.`,
      fix: `${byHand} must work without a password: put your key there with ssh-copy-id, and load it with ssh-add.`,
    };
  }
  if (exitCode === 126 || exitCode === 127) {
    return {
      code: 'no_boxseat',
      sentence: `The login worked, but ${host} could not run ${program || 'boxseat'}.`,
      fix: 'Install Boxseat there, or edit this seat and give the full path of the boxseat command.',
    };
  }
  if (/unknown (command|option)/i.test(stderr)) {
    return {
      code: 'version_mismatch',
      sentence: `The Boxseat on ${host} is too old to be opened from here.`,
      fix: 'Install the same version on both computers.',
    };
  }
  const lastLine = oneLine(stderr.trim().split('\n').at(-1) ?? '', 200).replace(/^ssh: |\.$/g, '');
  return {
    code: 'unreachable',
    sentence: `Could not reach the seat on ${host}${lastLine && `: ${lastLine}`}.`,
  };
}
