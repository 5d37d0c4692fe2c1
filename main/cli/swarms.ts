import type { Command } from 'commander';
import type { Client } from '../api/client.ts';
import type { Swarm, SwarmMembership } from '../api/views/swarms.ts';
import { explain, Problem } from '../platform/problem.ts';
import { count } from '../platform/text.ts';
import { contextOf, wholeNumber } from './program.ts';
import { inSnakeCase, table, when } from './terminal.ts';

const ADMITS =
  'Joining puts the buyer on your list of allowed buyers: any offer of theirs may then run here, with no review and under the cap for allowed buyers.';

const shortId = ({ id }: Swarm) => `${id.slice(0, 8)}${id.slice(64)}`;

/** Takes the whole id, the list's short one, or the slug alone. */
function pick(swarms: Swarm[], typed: string, none: string): string {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/^30344:/, '');
  if (/^[0-9a-f]{64}:/.test(text)) return text;
  const [slug, key = ''] = text.split(':').reverse();
  const [swarm, another] = swarms.filter(({ id }) => id.startsWith(key) && id.slice(65) === slug);
  if (!swarm) throw new Problem('unknown_swarm', none, { fix: 'See "boxseat swarms".' });
  if (!another) return swarm.id;
  throw new Problem('ambiguous_swarm', 'More than one buyer has a swarm of that name.', {
    fix: 'Give the whole id, from "boxseat swarms --json".',
  });
}

function membershipText(swarm: SwarmMembership): string {
  const unpaid = swarm.unpaidSats > 0 ? `, ${count(swarm.unpaidSats, 'sat')} unpaid` : '';
  return [
    `${shortId(swarm)}  ${swarm.name}`,
    `  ${explain(swarm.standing)}`,
    `  Decision  ${swarm.decision}`,
    `  Today     ${swarm.minutesToday} of ${count(swarm.minutesPerDay, 'minute')}`,
    `  Earned    ${count(swarm.paidSats, 'sat')} from ${count(swarm.tasks, 'task')}${unpaid}`,
    ...swarm.jobs.map(
      ({ title, starts, ends }) => `  Job       ${title}, ${when(starts)} to ${when(ends)}`,
    ),
  ].join('\n');
}

async function list(_flags: unknown, command: Command) {
  const context = contextOf(command);
  const { open, mine } = await context.withSeat(async (client) => ({
    // The seat's own records are worth showing while the relay is down.
    open: await client.request('openSwarms').catch((error: Error) => {
      context.note(`The open swarms could not be listed. ${error.message}`);
      return null;
    }),
    mine: await client.request('swarms'),
  }));
  const rows = (open ?? [])
    .filter(({ joined }) => !joined)
    .map((swarm) => [
      shortId(swarm),
      swarm.name,
      swarm.privateTasks ? 'private' : 'public',
      swarm.buyer.standing,
    ]);
  const text = [
    ...mine.map(membershipText),
    open &&
      table('There is no open swarm to join.', ['open swarm', 'name', 'tasks', 'buyer'], rows),
    rows.length > 0 && ADMITS,
  ];
  context.print(inSnakeCase({ swarms: mine, open }), text.filter(Boolean).join('\n\n'));
}

async function membershipOf(client: Client, swarm: string): Promise<SwarmMembership> {
  const found = (await client.request('swarms')).find(({ id }) => id === swarm);
  if (!found) throw new Problem('bug', 'The membership was not recorded.');
  return found;
}

async function join(typed: string, terms: { minutes: number; note?: string }, command: Command) {
  const context = contextOf(command);
  if (terms.minutes < 1 || terms.minutes > 480) {
    throw new Problem('usage', 'A swarm takes from 1 to 480 minutes a day.');
  }
  const joined = await context.withSeat(async (client) => {
    const mine = (await client.request('swarms')).filter((swarm) => swarm.joined);
    const others = (await client.request('openSwarms')).filter((swarm) => !swarm.joined);
    const swarm = pick([...mine, ...others], typed, 'No open swarm has that name.');
    await client.request('joinSwarm', { swarm, ...terms });
    return membershipOf(client, swarm);
  });
  const text = [
    `Joined "${joined.name}" for ${count(joined.minutesPerDay, 'minute')} a day. Its buyer is ${joined.buyer.pubkey}.`,
    ADMITS,
    `"boxseat swarms leave ${shortId(joined)}" undoes this.`,
  ];
  context.print(inSnakeCase(joined), text.join('\n'));
}

async function leave(typed: string, _flags: unknown, command: Command) {
  const context = contextOf(command);
  const left = await context.withSeat(async (client) => {
    const mine = (await client.request('swarms')).filter(({ joined }) => joined);
    const swarm = pick(mine, typed, 'The seat is in no swarm of that name.');
    const outcome = await client.request('leaveSwarm', swarm);
    return { ...(await membershipOf(client, swarm)), ...outcome };
  });
  const buyer = left.buyerStillAllowed
    ? `Its buyer is still allowed: "boxseat buyers forget ${left.buyer.pubkey}" ends that.`
    : 'Its buyer is no longer on your list of allowed buyers.';
  context.print(inSnakeCase(left), `Left "${left.name}". ${buyer}`);
}

export function addSwarmCommands(program: Command): void {
  const swarms = program.command('swarms').description("take a daily share of a buyer's tasks");
  swarms
    .command('list', { isDefault: true })
    .description("the seat's swarms with their minutes and earnings, and the open ones")
    .action(list);
  swarms
    .command('join <swarm>')
    .summary('join a swarm, which allows its buyer, or change its minutes')
    .description(`Join a swarm, or change its minutes. ${ADMITS}`)
    .requiredOption('--minutes <minutes>', 'for each UTC day, from 1 to 480', wholeNumber)
    .option('--note <text>', 'a public note for the buyer')
    .action(join);
  swarms.command('leave <swarm>').description('leave a swarm').action(leave);
}
