// Why a git command failed. A sentence may reach a buyer, so git's own words go in the fix, which
// only the operator sees.
import { Problem } from '../platform/problem.ts';
import { oneLine } from '../platform/text.ts';

/** Git names no cause when it cannot write a ref or a file of a checkout. */
const DISK_FULL =
  /No space left|Disk quota exceeded|Out of diskspace|(couldn't|unable to) write[^:]*$/m;
const OTHER_HASH = /mismatched algorithms|this repository's hash algorithm/;

export function sha256Refusal(): Problem {
  return new Problem(
    'sha256_repository',
    "The repository uses git's SHA-256 object format, and Boxseat works only with SHA-1.",
    { fix: 'Make a SHA-1 copy with git fast-export and git fast-import.' },
  );
}

export function diskFull(cause: unknown): Problem {
  return new Problem('disk_full', "The seat's disk is full.", { fix: 'Free some space.', cause });
}

export class GitFailure extends Problem {
  readonly stderr: string;

  constructor(command: string | undefined, stderr: string) {
    const said = oneLine(stderr.replace(/(?<=^|[\s'"])(?:[A-Z]:)?[/\\][^\s'"]+/g, '…'));
    super('git_failed', "Git could not read or write the job's files.", {
      fix: `git ${command} said: ${said || 'nothing'}`,
    });
    this.stderr = stderr;
  }
}

export function explainFailure(args: string[], stderr: string): Problem {
  const command = args.find((arg) => !arg.startsWith('-'));
  const failure = new GitFailure(command, stderr);
  if (OTHER_HASH.test(stderr)) return sha256Refusal();
  return DISK_FULL.test(stderr.replace(/^remote:.*$/gm, '')) ? diskFull(failure) : failure;
}
