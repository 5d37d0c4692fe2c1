import { configSchema } from '../../main/home/config/schema.ts';

/** A whole config from a few keys. Its relay and mint are loopback, never the public defaults. */
export function testConfig(keys = {}) {
  return configSchema.parse({
    relay_url: 'ws://127.0.0.1:9',
    accepted_mints: ['https://127.0.0.1:9'],
    ...keys,
  });
}
