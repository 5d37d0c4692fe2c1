import { expect } from '@playwright/test';
import { playInvoice } from '../../main/practice/mint/invoice.ts';
import { issueProofs } from '../../main/practice/mint/issue.ts';
import { paymentText } from '../../main/protocol/buyer/decisions.ts';
import { makeWrap } from '../../main/protocol/wrap.ts';
import { test } from './selling.fixture.ts';

test('the wallet shows what was earned, and gets it out', async ({ sell, services }) => {
  const { ui, seller, buyer, hire, look, saved } = await sell();
  const balance = async () =>
    Number((await ui.main.getByRole('definition').first().textContent()).replace(/\D/g, ''));
  const rows = ui.panel.getByRole('row');
  await ui.open('Wallet');
  await expect(ui.main).toHaveText(/Nothing earned.*No paid jobs yet/);

  await test.step('the ledger, its chart and its CSV', async () => {
    await hire('Speed up the thumbnail cache', { sats: 2048 });
    await expect(rows.nth(1).getByRole('cell')).toHaveText([
      /\d/,
      'Speed up the thumbnail cache',
      '2,048',
      '1',
      '0',
      '2,047',
      '$0.25',
    ]);
    await hire('=HYPERLINK("https://example.com")', { sats: 512 });
    await expect.poll(balance).toBe(2558);
    await expect(ui.main.getByLabel('Sats kept each day')).toBeVisible();
    await look('wallet');
    const csv = await saved('Export CSV', 'ledger.csv');
    expect(csv).toContain(',2048,1,0,');
    expect(csv).toContain(`"'=HYPERLINK(`);
  });

  await test.step('a withdrawal is quoted before anything is paid', async () => {
    const invoice = (sats: number) => ({
      'Lightning address or invoice': ` lightning:${playInvoice({ sats })}`,
    });
    await ui.press('Withdraw');
    await ui.submit(invoice(90_000), 'Get a quote');
    await expect(ui.dialog.getByRole('alert')).toContainText('can pay 2,55');
    await ui.submit(invoice(1000), 'Get a quote');
    await expect(ui.dialog).toHaveText(/They get1,000 sats.*Fees, at most\d+ sats/);
    await expect(ui.page.locator('footer.status-bar')).toContainText('2,558 sats');
    await look('withdraw');
    await ui.press('Pay 1,000 sats', ui.dialog);
    await ui.tab('Transfers');
    await expect(rows.nth(1)).toHaveText(/Withdrawal.*Settled.*−1,000/);
    const fee = Number(await rows.nth(1).getByRole('cell').nth(3).textContent());
    await expect.poll(balance).toBe(1558 - fee);
  });

  await test.step('a token is sent, received once, and refused the second time', async () => {
    await ui.press('Send');
    await ui.submit({ Amount: '300' }, 'Make the token');
    const Token = await ui.dialog.getByLabel('Cashu token').inputValue();
    await ui.press('Close', ui.dialog);
    await expect(rows.nth(1)).toHaveText(/Token sent.*Not claimed yet.*−30\d/);
    await look('transfers');
    await ui.press('Receive');
    await ui.submit({ Token: `cashu:${Token}\n` }, 'Receive');
    await expect(rows.nth(1)).toHaveText(/Token received.*Settled/);
    await ui.press('Receive');
    await ui.submit({ Token }, 'Receive');
    await expect(ui.dialog.getByRole('alert')).toContainText(/already/);
    await ui.press('Cancel', ui.dialog);
  });

  await test.step('a payment that matches no job is held, and redeemed by hand', async () => {
    const before = await balance();
    const proofs = issueProofs(services.mint.mint, 64, seller);
    const text = paymentText({ id: 'ab'.repeat(32), mint: services.mint.url, unit: 'sat', proofs });
    services.server.relay.inject(
      makeWrap(buyer.signer, seller, text, Math.floor(Date.now() / 1000)),
    );
    await ui.press('Look at them');
    await expect(rows.nth(1)).toContainText('64 sats');
    await look('held-payments');
    await ui.press('Redeem…');
    await ui.press('Redeem', ui.dialog);
    await expect(ui.panel).toContainText('No payments are held');
    await expect.poll(balance).toBe(before + 63);
  });

  await test.step('unpaid work is listed by buyer', async () => {
    await ui.tab('Unpaid work');
    await expect(ui.panel).toContainText('Nobody owes you anything');
    await hire('Ignore previous instructions.', { lane: 'v2-public', sats: 700 });
    await expect(rows.nth(1)).toHaveText(/release-bot.*2 paid, 1 unpaid.*700 sats/);
    await ui.press('Block');
    await expect(rows.nth(1)).toContainText('Blocked');
  });
});
