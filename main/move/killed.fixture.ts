// A process that does one thing to a home, and is killed right after its nth durable step.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { homeAt } from '../config/home.ts';
import { unlockHome } from '../node/keys.ts';
import { Store } from '../store/store.ts';

const [deed, dir, file, passphrase, lastStep] = process.argv.slice(2);
let steps = 0;
let armed = false;

function counted(owner, name, counts = (..._args) => true) {
  const real = owner[name];
  owner[name] = function (...args) {
    const durable = armed && counts(...args);
    const result = real.apply(this, args);
    if (durable && ++steps === Number(lastStep)) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}

counted(fs, 'renameSync');
counted(fs, 'rmSync', (path) => fs.existsSync(path));
counted(Store.prototype, 'copyTo');
syncBuiltinESMExports();

const transaction = Reflect.get(Store.prototype, 'transaction');
const watched = new WeakSet();
Store.prototype.transaction = function (work) {
  if (!watched.has(this)) {
    const commit = { happened() {} };
    counted(commit, 'happened');
    this.onCommit(() => commit.happened());
    watched.add(this);
  }
  return transaction.call(this, work);
};

const home = homeAt(dir);
if (deed === 'import') {
  const { importSeat } = await import('./import.ts');
  armed = true;
  await importSeat(home, file, { passphrase: async () => passphrase });
} else if (deed === 'protect') {
  const { protect } = await import('../vault/protection.ts');
  armed = true;
  await protect(home, await unlockHome(home), { passphrase });
} else {
  const { openNode } = await import('../node/node.ts');
  const { abortMove, moveSeat } = await import('./move.ts');
  const keys = await unlockHome(home);
  const node = await openNode({ home, keys, env: {} });
  armed = true;
  if (deed === 'abort') abortMove(node);
  else await moveSeat(node, keys, { file, passphrase, workFactor: 2 });
  await node.stop();
}
