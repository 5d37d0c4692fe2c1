// Ends what a dead app left running. The last whole line of its input lists marks and their leaders.
import { text } from 'node:stream/consumers';
import { ProcessTree } from '../process-tree.ts';

const lastLine = (await text(process.stdin)).split('\n').at(-2) ?? '[]';
const left = JSON.parse(lastLine) as [mark: string, leader: number | null][];
await Promise.all(left.map(([mark, leader]) => ProcessTree.left(mark, leader ?? undefined).end()));
