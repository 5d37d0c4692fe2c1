import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { runProgramSync } from './process.ts';

const NODE = process.platform === 'win32' ? 'node.exe' : 'node';

function findAppRoot(folder: string): string {
  const parent = dirname(folder);
  if (parent === folder || existsSync(join(folder, 'package.json'))) return folder;
  return findAppRoot(parent);
}

/** The checkout or the installed package. Other programs cannot read an asar, so this is beside it. */
export const appRoot = findAppRoot(import.meta.dirname).replace(/app\.asar$/, 'app.asar.unpacked');

/** The single-file bundle of `<name>.helper.ts`. */
export function helperScript(name: string): string {
  return join(appRoot, 'out', 'helpers', `${name}.mjs`);
}

/** `node:sqlite` came in the oldest release that will do, 22.13. */
function isNewEnough(node: string): boolean {
  const probe = ['--eval', 'require("node:sqlite")'];
  return (
    existsSync(node) && !runProgramSync(node, probe, { timeout: 10_000, reject: false }).failed
  );
}

/** The pinned Node, else the one that built the app, else the first on PATH that is new enough. */
export function findNode(root: string, path = ''): string | undefined {
  const pinned = join(root, '.runtime/node/bin', NODE);
  if (existsSync(pinned)) return pinned;
  const record = join(root, '.runtime/node-path');
  const builder = existsSync(record) ? [readFileSync(record, 'utf8')] : [];
  const onPath = path.split(delimiter).filter(isAbsolute);
  return [...builder, ...onPath.map((folder) => join(folder, NODE))].find(isNewEnough);
}

let foundNode: string | undefined;

/** A plain Node for helper scripts and JavaScript agents. Electron cannot stand in for one. */
export function nodeRuntime(): string {
  if (!process.versions.electron) return process.execPath;
  foundNode ??= findNode(appRoot, process.env.PATH) ?? NODE;
  return foundNode;
}
