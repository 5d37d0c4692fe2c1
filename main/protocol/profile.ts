import { oneLine, parseJson } from '../platform/text.ts';
import type { NostrEvent } from './events.ts';
import type { Outgoing, Parsed } from './job.ts';
import { firstBytes, isRecord } from './json.ts';
import { KIND } from './kinds.ts';
import { mintHost } from './mints.ts';
import { repoIdOf } from './repos.ts';
import { demand, parse } from './violation.ts';

const LONGEST_NAME = 128;
const LONGEST_ABOUT = 512;

export interface Profile {
  name: string;
  about: string;
}

export function defaultProfile(seat: {
  pubkey: string;
  agent?: string;
  rateSats: number;
  mints: string[];
}): Profile {
  const hosts = seat.mints.map(mintHost).join(', ');
  return {
    name: `maxplayer-seller-${seat.pubkey.slice(0, 8)}`,
    about: `maxplayer seller · ${seat.agent ?? 'agent'} · ${seat.rateSats} sat/job · ${hosts}`,
  };
}

/** Keeps whatever else the key's profile on the relay holds, such as a picture. */
export function buildProfile({ name, about }: Profile, existing?: NostrEvent): Outgoing {
  const kept = parseJson(existing?.content ?? '');
  const content = JSON.stringify({
    ...(isRecord(kept) && kept),
    name: firstBytes(name, LONGEST_NAME),
    about: firstBytes(about, LONGEST_ABOUT),
  });
  return { draft: { kind: KIND.profile, tags: existing?.tags ?? [], content } };
}

/** A name to show, and nothing that could steer a payment or a delivery (§4.1). */
export function readProfile(event: NostrEvent): Parsed<{ name?: string }> {
  return parse(() => {
    const profile = event.kind === KIND.profile ? parseJson(event.content) : undefined;
    demand(isRecord(profile), '4.1', 'malformed_json', 'The profile is not a JSON object.');
    const names = [profile.name, profile.display_name].filter((name) => typeof name === 'string');
    return { name: names.map((name) => oneLine(name, LONGEST_NAME)).find(Boolean) };
  });
}

/** Publishing it creates the repository on the relay's git host (§4.3). */
export function buildRepoAnnouncement(remote: string, name?: string): Outgoing {
  const id = repoIdOf(remote);
  if (!id) throw new Error(`The relay's git host cannot hold a repository named as in ${remote}.`);
  const tags = [
    ['d', id],
    ['name', name ?? id],
    ['description', 'maxplayer seller delivery'],
    ['clone', remote],
  ];
  return { draft: { kind: KIND.repository, tags, content: '' } };
}
