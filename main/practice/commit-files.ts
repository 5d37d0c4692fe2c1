import { git, gitText } from '../git/git.ts';

export type Files = Record<string, string | Uint8Array>;

/** Points `ref` at a new commit: these files, on top of `parent` if there is one. Returns its id. */
export async function commitFiles(
  gitDir: string,
  ref: string,
  files: Files,
  parent?: string,
): Promise<string> {
  const data = (content: string | Uint8Array) => [
    `data ${Buffer.byteLength(content)}\n`,
    content,
    '\n',
  ];
  const script = [
    `commit ${ref}\ncommitter Practice buyer <buyer@practice.invalid> 1700000000 +0000\n`,
    ...data('Add files'),
    parent ? `from ${parent}\n` : '',
    ...Object.entries(files).flatMap(([path, content]) => [
      `M 100644 inline ${JSON.stringify(path)}\n`,
      ...data(content),
    ]),
  ];
  const input = Buffer.concat(script.map((part) => Buffer.from(part)));
  await git(['fast-import', '--quiet', '--force'], { gitDir, input });
  return gitText(['rev-parse', ref], { gitDir });
}
