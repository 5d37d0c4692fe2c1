import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';

const skip = cannotRunReference({ nix: 'nix-bin', bwrap: 'bubblewrap', flock: 'util-linux' });

describe.skipIf(skip)('a seat that earned under the reference', { timeout: 400_000 }, () => {
  beforeAll(installReference, 600_000);

  test('is imported with its whole balance and its unredeemed payment, and left untouched', async () => {
    const scenarios = join(import.meta.dirname, 'import-reference.fixture.ts');
    const seen = await inLoopbackNamespace(scenarios, 'importEarningSeat');
    expect(seen.whileRunning).toContain('reference_running');
    expect(seen.after).toEqual(seen.before);
    expect(seen.report).toMatchObject({ pubkey: seen.pubkey, from: 'reference', total_sats: 100 });
    expect(seen.report.notes.join('\n')).toContain('Payment for 1 delivered job is collected');
    expect(seen.report.notes.join('\n')).not.toContain('could not be read');
    expect(seen.held).toEqual({ payments: [] });
    expect(seen.balance).toMatchObject({ total_sats: 157, held_sats: 0 });
    expect(seen.token).toMatch(/^cashuB/);
  });
});
