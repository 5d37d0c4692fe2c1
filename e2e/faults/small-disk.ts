import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempDir } from '../support/temp.ts';
import { afterMounting } from './node-process.ts';

/** A small disk that only this test sees. */
export async function smallDisk() {
  const dir = tempDir();
  const [program, ...args] = afterMounting(`mount -t tmpfs -o size=4m none ${dir}; echo`);
  const holder = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const disk = `/proc/${holder.pid}/root${dir}`;
  const ballast = join(disk, 'ballast');
  return {
    disk,
    fill: () => expect(() => fs.writeFileSync(ballast, Buffer.alloc(2 ** 23))).toThrow('ENOSPC'),
    free: () => fs.rmSync(ballast),
  };
}
