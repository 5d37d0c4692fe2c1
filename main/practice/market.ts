import { randomInt } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { systemClock, unixNow } from '../platform/clock.ts';
import { writeFileDurably } from '../platform/files.ts';
import { Problem } from '../platform/problem.ts';
import type { Home } from '../home/home.ts';
import { createKey, readKey } from '../home/key.ts';
import { loadConfig } from '../home/config/load.ts';
import { lockHome } from '../home/lock.ts';
import { saveConfig } from '../home/config/save.ts';
import { createSigner } from '../protocol/events.ts';
import type { Lane } from '../protocol/job.ts';
import { KIND } from '../protocol/kinds.ts';
import { buildProfile } from '../protocol/profile.ts';
import type { PracticeBuyer } from './buyer/buyer.ts';
import { commitFiles } from './commit-files.ts';
import { scriptedAgentArgv } from './scripted-agent.ts';
import { SAMPLE_TASK } from './scripted-work.ts';
import { startServices, type PracticeServices } from './services.ts';

// Below the ports that systems hand out by themselves, so that ours is still free tomorrow.
const PORTS = [20_000, 32_000] as const;
const PORT_TRIES = 20;
const WATCHABLE_STEP_MS = 150;
const SAMPLE_REPOSITORY = {
  'README.md': '# Notebook\n\nA small project for practice contributions.\n',
  'title.mjs': 'export const titleOf = (note) => note.split("\\n")[0].trim();\n',
};

export interface PracticeTask {
  task?: string;
  /** By default, the seat's price. */
  sats?: number;
  lane?: Lane;
  /** On top of a sample repository, and not from scratch. */
  contribution?: boolean;
}

export interface PracticeMarket {
  nodeOptions: { practice: { agentArgv: string[] } };
  buyer: PracticeBuyer;
  buyerPubkey: string;
  sampleTask: string;
  /** Returns the offer's id. */
  postTask(task: PracticeTask): Promise<string>;
  /** Asks for a session's next turn or, with no text, closes it. */
  reply(offerId: string, text?: string): Promise<void>;
  hasTraded(): boolean;
  close(): Promise<void>;
}

/** A wallet knows its money by the mint's address, so a market never moves once it has one. */
async function openAtItsAddress(home: Home, dir: string): Promise<PracticeServices> {
  const portFile = join(dir, 'port');
  const known = existsSync(portFile) ? Number(readFileSync(portFile, 'utf8')) : undefined;
  for (let tries = 1; ; tries++) {
    const port = known ?? randomInt(...PORTS);
    try {
      const services = await startServices({ dir, port });
      if (!known) writeFileDurably(portFile, `${port}\n`);
      return services;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall !== 'listen') throw error;
      if (!known && tries < PORT_TRIES) continue;
      throw new Problem(
        'practice_port_taken',
        `The practice market cannot listen on its port, ${port}.`,
        {
          fix: `Quit the program that uses it, or delete ${home.dir} to begin practice afresh.`,
          cause: error,
        },
      );
    }
  }
}

/** The addresses are always ours. Everything else is set once, and is then the operator's. */
function prepareSeat(home: Home, services: PracticeServices, agentArgv: string[]): string {
  const { seller } = loadConfig(home).config;
  const script = (argv: string[]) => basename(argv[1] ?? '');
  // The scripted agent's path changes when the app is moved or updated.
  const usesOwnCommand =
    seller.agent_command.length > 0 && script(seller.agent_command) !== script(agentArgv);
  const isNew = !existsSync(home.keyFile);
  saveConfig(home, {
    ...services.addresses,
    extra_mints: null,
    allow_real_mints: null,
    ...(isNew && { profile: { name: 'Practice seat' } }),
    seller: {
      git_remote: null,
      ...(!usesOwnCommand && { agent_command: agentArgv }),
      ...(isNew && { accept_offers_only_from: [services.buyer.pubkey], claim_open_pool: true }),
    },
  });
  return createSigner(isNew ? createKey(home) : readKey(home)).pubkey;
}

function nameBuyer({ server, buyerSigner }: PracticeServices): void {
  const { draft } = buildProfile({ name: 'Practice buyer', about: 'It pays in play money.' });
  server.relay.inject(buyerSigner.sign({ ...draft, created_at: unixNow(systemClock) }));
}

async function sampleBase({ server }: PracticeServices) {
  const { path, dir } = server.git.createPublic('notebook');
  const oid = await commitFiles(dir, 'refs/heads/main', SAMPLE_REPOSITORY);
  return { url: `${server.origin}${path}`, branch: 'main', oid };
}

/** Starts the market that belongs to a practice home, and makes that home ready for a node. */
export async function startPracticeMarket(
  home: Home,
  stepMs = WATCHABLE_STEP_MS,
): Promise<PracticeMarket> {
  const dir = join(home.dir, 'market');
  if (existsSync(home.keyFile) && !existsSync(dir)) {
    throw new Problem('not_a_practice_home', `${home.dir} holds a seat that is not for practice.`, {
      fix: 'Give the practice market a folder of its own, so that play money never mixes with real.',
    });
  }
  const agentArgv = scriptedAgentArgv(stepMs);
  const unlock = lockHome(home);
  let services: PracticeServices | undefined;
  try {
    services = await openAtItsAddress(home, dir);
    nameBuyer(services);
    services.openSwarm();
    return marketFor(home, services, prepareSeat(home, services, agentArgv), agentArgv);
  } catch (error) {
    await services?.close();
    throw error;
  } finally {
    unlock();
  }
}

function marketFor(
  home: Home,
  services: PracticeServices,
  seat: string,
  agentArgv: string[],
): PracticeMarket {
  const { buyer, server, close } = services;
  return {
    nodeOptions: { practice: { agentArgv } },
    buyer,
    buyerPubkey: buyer.pubkey,
    sampleTask: SAMPLE_TASK,
    postTask: async ({ task = SAMPLE_TASK, sats, lane = 'v1', contribution }) =>
      buyer.post({
        task,
        lane,
        sats: sats ?? Math.max(loadConfig(home).config.seller.rate_sats, 1),
        seller: lane === 'v2-private-open' ? undefined : seat,
        acceptsInline: lane !== 'v1' && !contribution,
        contribution: contribution ? await sampleBase(services) : undefined,
      }),
    async reply(offerId, text) {
      if (text === undefined) await buyer.closeSession(offerId);
      else buyer.reply(offerId, { text });
    },
    hasTraded: () => server.relay.events({ kinds: [KIND.offer], limit: 1 }).length > 0,
    close,
  };
}
