import { type Command, Option } from 'commander';
import { explain, Problem } from '../platform/problem.ts';
import { count, oneLine } from '../platform/text.ts';
import type { Client } from '../api/client.ts';
import type { BuyerRecord, OfferDetail, OfferRow, TurnView, Verdict } from '../api/views/market.ts';
import { contextOf, wholeNumber } from './program.ts';
import { inSnakeCase, table, when } from './terminal.ts';

const LONGEST_PAGE = 500;
const VERDICTS: Verdict[] = ['claimed', 'waiting', 'skipped', 'unreadable'];

const short = (id: string) => id.slice(0, 8);
const standingOf = ({ trade, decision }: OfferRow) => trade?.reason ?? decision;

/** The log and the list show only the start of an id. */
async function findOffer(client: Client, typed: string): Promise<OfferDetail> {
  const start = typed.trim().toLowerCase();
  if (!/^[0-9a-f]{6,64}$/.test(start)) {
    throw new Problem('usage', 'An offer is named by at least the first 6 digits of its id.');
  }
  const search = () => client.request('offers', { search: start, limit: LONGEST_PAGE });
  const ids = start.length === 64 ? [start] : (await search()).map(({ id }) => id);
  const [id, another] = ids.filter((found) => found.startsWith(start));
  if (another) {
    throw new Problem('ambiguous_offer', `More than one offer begins with ${start}.`, {
      fix: 'Give the whole id, from "boxseat offers --json".',
    });
  }
  const offer = id && (await client.request('offer', id));
  if (!offer) throw new Problem('unknown_offer', `The seat has seen no offer ${start}.`);
  return offer;
}

function buyerText({ pubkey, name, standing, paidJobs, unpaidSats }: BuyerRecord): string {
  const record = `${standing}, ${count(paidJobs, 'paid job')}, owes ${count(unpaidSats, 'sat')}`;
  return `${pubkey}${name ? ` "${oneLine(name, 60)}"` : ''} (${record})`;
}

/** A stranger's text, or an agent's, so each line of it is cleaned and marked. */
const quoted = (text: string, mark: string) =>
  text.split('\n').map((line) => `${mark} ${oneLine(line, line.length)}`);

function sessionText({ session }: OfferRow): string[] {
  if (!session) return [];
  const { state, turns, expiresAt, reason } = session;
  const until = expiresAt ? ` until ${when(expiresAt)}` : '';
  return [`Session   ${count(turns, 'turn')}, ${state}${until}. ${reason?.sentence ?? ''}`.trim()];
}

function turnText({ number, state, message = '', result }: TurnView): string[] {
  return [
    ...(number > 1 ? ['', `Turn ${number}: ${state}`, ...quoted(message, '>')] : []),
    ...(result?.text ? quoted(result.text, '<') : []),
  ];
}

function offerText(offer: OfferDetail): string {
  const task = offer.brief?.task ?? offer.title;
  return [
    `Offer     ${offer.id}`,
    `Buyer     ${buyerText(offer.buyer)}`,
    `Price     ${count(offer.amount, 'sat')}`,
    `Deadline  ${when(offer.deadline)}`,
    ...(offer.review ? [`Review    ${offer.review.state}: ${offer.review.reason.sentence}`] : []),
    `Now       ${offer.trade?.state ?? offer.verdict}: ${oneLine(explain(standingOf(offer)), 600)}`,
    ...sessionText(offer),
    '',
    ...quoted(task, '>'),
    ...offer.turns.flatMap(turnText),
    '',
    ...offer.timeline.map(({ at, sentence }) => `${when(at)}  ${oneLine(sentence, 600)}`),
  ].join('\n');
}

async function list(
  query: { limit: number; verdict?: Verdict; search?: string },
  command: Command,
) {
  const context = contextOf(command);
  const offers = await context.withSeat((client) => client.request('offers', query));
  const rows = offers.map((offer) => [
    short(offer.id),
    when(offer.createdAt),
    offer.amount,
    short(offer.buyer.pubkey),
    offer.trade?.state ?? offer.verdict,
    oneLine(offer.title, 40),
    oneLine(standingOf(offer).sentence, 80),
  ]);
  const head = ['id', 'posted', 'sats', 'buyer', 'state', 'task', 'why'];
  context.print(inSnakeCase({ offers }), table('No offers.', head, rows));
}

async function show(id: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  const offer = await context.withSeat((client) => findOffer(client, id));
  context.print(inSnakeCase(offer), offerText(offer));
}

function decide(request: 'claimOffer' | 'skipOffer' | 'reviewOfferAgain' | 'endSession') {
  return async (typed: string, _flags: unknown, command: Command) => {
    const context = contextOf(command);
    const offer = await context.withSeat(async (client) => {
      const { id } = await findOffer(client, typed);
      await client.request(request, id);
      return findOffer(client, id);
    });
    const outcome =
      request === 'endSession' ? 'The session has ended.' : explain(standingOf(offer));
    context.print(inSnakeCase(offer), oneLine(outcome, 600));
  };
}

export function addOfferCommands(program: Command): void {
  const offers = program.command('offers').description('see what the seat decided, and decide');
  offers
    .command('list', { isDefault: true })
    .description('the newest offers, each with its decision')
    .option('--limit <rows>', `how many, at most ${LONGEST_PAGE}`, wholeNumber, 50)
    .addOption(new Option('--verdict <verdict>', 'only these').choices(VERDICTS))
    .option('--search <text>', 'in the task, the id or the buyer')
    .action(list);
  offers.command('show <id>').description('the whole task, and what happened').action(show);
  offers
    .command('approve <id>')
    .description('claim an offer that waits for you, or that your own terms refused')
    .action(decide('claimOffer'));
  offers
    .command('review <id>')
    .description('ask the reviewer again, after it failed or was silent')
    .action(decide('reviewOfferAgain'));
  offers.command('skip <id>').description('never claim this offer').action(decide('skipOffer'));
  offers
    .command('end <id>')
    .description('end its session, so that the buyer can ask for no further turn')
    .action(decide('endSession'));
}
