import { defaultRemote, gitBaseOf } from '../../protocol/repos.ts';
import type { Config } from './config.ts';
import { type HostedMarket, isHostedRelay } from './hosted-market.ts';

export function deliveryRemote(config: Config, pubkey: string): string {
  return config.seller.git_remote ?? defaultRemote(gitBaseOf(config.relay_url), pubkey);
}

/** What private jobs need (V2.11). Undefined on a relay whose service key we were not told. */
export function privacySettings(config: Config, hosted: HostedMarket) {
  const { service_pubkey, git_base } = config.privacy;
  const servicePubkey =
    service_pubkey ?? (isHostedRelay(config.relay_url, hosted) ? hosted.servicePubkey : undefined);
  if (!servicePubkey) return undefined;
  return { servicePubkey, gitBase: git_base ? `${git_base}/` : gitBaseOf(config.relay_url) };
}
