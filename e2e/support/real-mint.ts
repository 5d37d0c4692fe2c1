// Nutshell, the reference Cashu mint, with a Lightning backend that settles its own invoices.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages, locatePackages } from './python-packages.ts';

/** For `lacks`. */
export const REAL_MINT_NEEDS = { python3: 'python3', pip3: 'python3-pip' };

export const installRealMint = () => installPackages('nutshell');

interface RealMintOptions {
  /** An empty folder for its database. */
  dir: string;
  inputFeePpk?: number;
  /** PEM text. */
  tls?: { key: string; cert: string };
}

/** Needs only loopback. */
export async function startRealMint({ dir, inputFeePpk = 0, tls }: RealMintOptions) {
  const { python, packages } = locatePackages('nutshell');
  mkdirSync(dir, { recursive: true });
  const tlsFiles = Object.entries(tls ? { 'key.pem': tls.key, 'cert.pem': tls.cert } : {});
  for (const [name, text] of tlsFiles) writeFileSync(join(dir, name), text);
  const script = join(import.meta.dirname, 'nutshell/serve.py');
  const child = spawn(python, ['-S', script, ...tlsFiles.map(([name]) => name)], {
    cwd: dir,
    env: {
      HOME: dir,
      PYTHONPATH: packages,
      LOG_LEVEL: 'WARNING',
      MINT_DATABASE: dir,
      MINT_PRIVATE_KEY: randomBytes(32).toString('hex'),
      MINT_BACKEND_BOLT11_SAT: 'FakeWallet',
      MINT_INPUT_FEE_PPK: String(inputFeePpk),
      MINT_RATE_LIMIT: 'false',
      MINT_QUOTE_BACKEND_CHECK_RATE_LIMIT: '0',
      FAKEWALLET_DELAY_INCOMING_PAYMENT: '0',
      FAKEWALLET_DELAY_OUTGOING_PAYMENT: '0',
    },
  });
  const exited = once(child, 'close');
  let output = '';
  const port = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(-20_000);
      const found = /listening on port (\d+)\./.exec(output);
      if (found) resolve(found[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`Nutshell stopped:\n${output}`)), reject);
  });
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
  return {
    url,
    output: () => output,
    async rotate({ shortId = false } = {}) {
      const reply = await fetch(`${url}/operator/rotate?short_id=${shortId}`, { method: 'POST' });
      if (!reply.ok) throw new Error(await reply.text());
    },
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
