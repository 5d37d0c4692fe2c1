import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cannotRunReference, installReference } from '../support/reference/install.ts';
import { inLoopbackNamespace } from '../support/reference/namespace.ts';

describe.skipIf(cannotRunReference())("the reference's wallet", { timeout: 400_000 }, () => {
  beforeAll(installReference, 600_000);

  test('is restored from its key on both keyset versions, and trades tokens with ours', async () => {
    const scenarios = join(import.meta.dirname, 'shared-wallet.fixture.ts');
    expect(await inLoopbackNamespace(scenarios, 'takeOverReferenceWallet')).toEqual({
      restored: { mint: expect.any(String), foundSats: 123 },
      totalSats: 123 - 40 + 15,
    });
  });
});
