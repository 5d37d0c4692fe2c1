import { gitText } from './git.ts';
import { bytesOf, type RawPath } from './tree.ts';

export type Edit =
  | { path: RawPath; remove: true }
  | { path: RawPath; mode: string; oid: string }
  | {
      path: RawPath;
      mode: string;
      size: number;
      content: Iterable<Buffer> | AsyncIterable<Buffer>;
    };

export interface CommitSpec {
  ref: string;
  parent: string | undefined;
  /** Where the edits start. The parent's tree if absent. */
  tree?: string;
  edits: Iterable<Edit> | AsyncIterable<Edit>;
  message: string;
  author?: { name: string; email: string };
  /** Unix seconds. */
  date?: number;
}

const OWN_AUTHOR = { name: 'Boxseat', email: 'seat@boxseat.invalid' };

export function writing(path: RawPath, mode: string, bytes: Buffer): Edit {
  return { path, mode, size: bytes.length, content: [bytes] };
}

function quoted(path: RawPath): string {
  const escape = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${path.replace(/[^ !#-[\]-~]/g, escape)}"`;
}

async function* script(spec: CommitSpec): AsyncGenerator<string | Buffer> {
  const { ref, parent, tree, message, author = OWN_AUTHOR, date = 0 } = spec;
  yield `commit ${ref}\nmark :1\ncommitter ${author.name} <${author.email}> ${date} +0000\n`;
  yield `data ${Buffer.byteLength(message)}\n${message}\n`;
  if (parent) yield `from ${parent}\n`;
  if (tree) yield `M 040000 ${tree} ""\n`;
  for await (const edit of spec.edits) {
    if ('remove' in edit) yield `D ${quoted(edit.path)}\n`;
    else if ('oid' in edit) yield `M ${edit.mode} ${edit.oid} ${quoted(edit.path)}\n`;
    else {
      yield bytesOf(`M ${edit.mode} inline ${quoted(edit.path)}\ndata ${edit.size}\n`);
      yield* edit.content;
      yield '\n';
    }
  }
  yield '\nget-mark :1\nls :1 ""\ndone\n';
}

/** One process writes the blobs, the trees and the commit. No attribute, filter or hook has a say. */
export async function writeCommit(
  gitDir: string,
  spec: CommitSpec,
): Promise<{ commit: string; tree: string }> {
  const output = await gitText(['fast-import', '--quiet', '--done', '--force'], {
    gitDir,
    input: script(spec),
    config: {
      'fastimport.unpackLimit': '0',
      'pack.compression': '1',
      'core.bigFileThreshold': '16m',
    },
  });
  const [commit = '', , , tree = ''] = output.split(/\s/);
  return { commit, tree };
}
