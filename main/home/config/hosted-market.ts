/** The addresses of the market that maxplayer's makers run. Tests pass loopback ones instead. */
export interface HostedMarket {
  relayUrl: string;
  accountApi: string;
  /** Holds the Terms, the privacy notice and their version list. */
  site: string;
  /** The LNURL-pay endpoint of the platform fee (V2.21). */
  feeEndpoint: string;
  servicePubkey: string;
}

export const HOSTED_MARKET: HostedMarket = {
  relayUrl: 'wss://relay.maxplayer.ai',
  accountApi: 'https://relay.maxplayer.ai/account',
  site: 'https://www.maxplayer.ai',
  feeEndpoint: 'https://strike.me/.well-known/lnurlp/maxplayer',
  servicePubkey: '31b18b42bcef9842c10e518834d32da2a0f8f6f8f3758124e25cc392ada1fe5c',
};

export function isHostedRelay(relayUrl: string, hosted: HostedMarket): boolean {
  return new URL(relayUrl).host === new URL(hosted.relayUrl).host;
}
