import type { Command } from 'commander';
import { ENTRY_COLUMNS, rounded } from '../api/profit-columns.ts';
import type { ProfitBooks, Sums } from '../api/views/profit.ts';
import { explain } from '../platform/problem.ts';
import { count, dollars, oneLine } from '../platform/text.ts';
import { contextOf, wholeNumber } from './program.ts';
import { table, when } from './terminal.ts';

const ROWS_SHOWN = 20;

export function addProfitCommand(program: Command): void {
  program
    .command('profit')
    .description('show revenue, fees, model cost and profit')
    .option('--days <number>', 'only this many days, ending today', wholeNumber)
    .option('--csv', 'print every entry for a spreadsheet')
    .action(async ({ days, csv }: { days?: number; csv?: boolean }, command: Command) => {
      const context = contextOf(command);
      await context.withRecords(async (client) => {
        if (csv && !context.json) {
          return void process.stdout.write(await client.request('profitCsv', { days }));
        }
        const books = await client.request('profitBooks', { days });
        context.print(asJson(books), asText(books));
      });
    });
}

/** What is unknown is null. */
function asJson({ totals, entries, rate, warnings }: ProfitBooks) {
  return {
    revenue_usd: rounded(totals.revenueUsd) ?? null,
    fees_usd: rounded(totals.feesUsd) ?? null,
    model_cost_usd: rounded(totals.modelCostUsd) ?? null,
    profit_usd: rounded(totals.profitUsd) ?? null,
    cost_complete: totals.unknownCosts === 0,
    revenue_sats: totals.revenueSats,
    fees_sats: totals.feeSats,
    kept_sats: totals.keptSats,
    usd_per_btc: rate?.usdPerBtc ?? null,
    warnings,
    jobs: entries.map((entry) =>
      Object.fromEntries(
        Object.entries(ENTRY_COLUMNS).map(([name, read]) => [name, read(entry) ?? null]),
      ),
    ),
  };
}

const usd = (amount: number | undefined, bound = '') =>
  amount === undefined ? 'unknown' : bound + dollars(amount);
const cost = (sums: Sums) => usd(sums.modelCostUsd, sums.unknownCosts ? 'at least ' : '');
const profit = (sums: Sums) => usd(sums.profitUsd, sums.unknownCosts ? 'at most ' : '');

function asText({ totals, entries, warnings }: ProfitBooks): string {
  const latest = table(
    'Nothing has been earned or spent.',
    ['When', 'Outcome', 'Kept sats', 'Model cost', 'Profit', 'What'],
    entries
      .slice(0, ROWS_SHOWN)
      .map((entry) => [
        when(entry.at),
        entry.outcome ?? entry.kind,
        entry.keptSats,
        cost(entry),
        profit(entry),
        oneLine(entry.title, 50),
      ]),
  );
  const more = entries.length - ROWS_SHOWN;
  return [
    `Revenue     ${usd(totals.revenueUsd)} (${count(totals.revenueSats, 'sat')})`,
    `Fees        ${usd(totals.feesUsd)} (${count(totals.feeSats, 'sat')})`,
    `Model cost  ${cost(totals)}`,
    `Profit      ${profit(totals)}`,
    ...warnings.map((warning) => `\n${explain(warning)}`),
    `\n${latest}`,
    ...(more > 0 ? [`And ${more.toLocaleString('en-US')} more, which --csv and --json list.`] : []),
  ].join('\n');
}
