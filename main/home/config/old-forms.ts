import { isTable, mergeTables, type Table } from './tables.ts';

export const TEST_MINT = 'https://testnut.cashudevkit.org';

/** Rewrites what older releases of the reference saved, and what a key implies, in today's keys. */
export function withOldFormsRead(written: Table): Table {
  const seller = isTable(written.seller) ? written.seller : undefined;
  const sandbox = isTable(written.sandbox) ? written.sandbox : undefined;
  const mints = written.accepted_mints ?? listOf(written.mint_url);
  const agents = seller?.agents ?? listOf(seller?.agent);
  const hasLauncher = Array.isArray(sandbox?.launcher) && sandbox.launcher.length > 0;
  return mergeTables(written, {
    mint_url: null,
    total_budget_sats: null,
    accepted_mints: Array.isArray(mints) ? mints.map(movedTestMint) : mints,
    seller: seller && {
      agent: null,
      agents: Array.isArray(agents) ? agents.map(agentName) : agents,
    },
    sandbox: hasLauncher ? { mode: sandbox?.mode ?? 'launcher' } : undefined,
  });
}

function listOf(value: unknown): unknown[] | undefined {
  return value === undefined ? undefined : [value];
}

function movedTestMint(mint: unknown): unknown {
  return typeof mint === 'string' && mint.includes('testnut.cashu.space') ? TEST_MINT : mint;
}

function agentName(entry: unknown): unknown {
  return isTable(entry) ? entry.name : entry;
}
