import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A new certificate authority and its certificate for loopback and `host`. Needs `openssl`. */
export function makeTls(dir: string, host = 'localhost') {
  const issue = (name: string, options: string) => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const command = `req -x509 -config /dev/null -days 2 -subj /CN=${name} -out ${name}.pem`;
    execFileSync('openssl', `${command} ${key} ${options}`.split(' '), { cwd: dir, stdio: 'pipe' });
  };
  issue('ca', '-addext basicConstraints=critical,CA:TRUE -addext keyUsage=critical,keyCertSign');
  issue('leaf', `-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:${host}`);
  const read = (name: string) => readFileSync(join(dir, name), 'utf8');
  return { key: read('leaf.key'), cert: read('leaf.pem'), caFile: join(dir, 'ca.pem') };
}
