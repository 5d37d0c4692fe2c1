import type { Config } from './config.ts';
import { type HostedMarket, isHostedRelay } from './hosted-market.ts';

/** The relay's git host, ending in a slash. */
function relayGitBase(relayUrl: string): string {
  return `${new URL(relayUrl.replace(/^ws/, 'http')).origin}/git/`;
}

export function deliveryRemote(config: Config, pubkey: string): string {
  const onRelay = `${relayGitBase(config.relay_url)}${pubkey}/m${pubkey.slice(0, 16)}.git`;
  return config.seller.git_remote ?? onRelay;
}

/** What private jobs need (V2.11). Undefined on a relay whose service key we were not told. */
export function privacySettings(config: Config, hosted: HostedMarket) {
  const { service_pubkey, git_base } = config.privacy;
  const servicePubkey =
    service_pubkey ?? (isHostedRelay(config.relay_url, hosted) ? hosted.servicePubkey : undefined);
  if (!servicePubkey) return undefined;
  return { servicePubkey, gitBase: git_base ? `${git_base}/` : relayGitBase(config.relay_url) };
}
