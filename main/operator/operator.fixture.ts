import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../config/home.ts';
import { startPracticeMarket } from '../practice/market.ts';
import { Operator } from './operator.ts';
import { Preferences } from './preferences.ts';
import { answer } from './requests.ts';

export const LIVE = { market: 'live', joined: true };
export const IN_SETUP = { market: 'live', joined: false };
export const emptyHome = () => homeAt(join(tempDir(), 'seat'));

function noKeychain() {
  throw new Error('This desktop has no keychain.');
}

/** The app without its window, opened on `home`. */
export async function operatorOn(home, preferred = {}) {
  const preferences = new Preferences(home);
  mkdirSync(home.dir, { recursive: true, mode: 0o700 });
  preferences.update(preferred);
  const host = {
    savePath: join(tempDir(), 'seat.age'),
    pickSavePath: async () => host.savePath,
    keychain: { isPresent: () => false, encrypt: noKeychain, decrypt: noKeychain },
  };
  const operator = new Operator({ home, preferences, host, startPractice: startPracticeMarket });
  onTestFinished(() => operator.close());
  const news = [];
  operator.onNews((item) => news.push(item));
  await operator.open();

  const replies = [];
  const reply = async (name, input) => {
    replies.push(await answer(operator, name, input));
    return replies.at(-1);
  };
  return {
    operator,
    host,
    news,
    /** All that the window would have been told. */
    replies,
    ask: async (name, input?) => {
      const { reason, value } = await reply(name, input);
      expect(reason).toBeUndefined();
      return value;
    },
    refusal: async (name, input?) => (await reply(name, input)).reason?.code,
    seat: () => operator.overview().seat,
    state: () => operator.overview().state,
    earning: () => operator.overview().seat?.status.earning.code,
  };
}
