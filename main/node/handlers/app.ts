import { noSeat } from '../../api/socket.ts';
import type { Status } from '../../api/views/overview.ts';
import { pubkeyOf } from '../../home/keys.ts';
import type { Operator } from '../operator/operator.ts';
import { booksOf } from './wallet.ts';
import type { appRequests } from '../../api/requests/app.ts';
import type { Handlers } from './types.ts';

const PAUSED = 'paused';

const NOT_RUNNING = {
  code: 'not_running',
  sentence: 'The seat is not running.',
  fix: 'Start it with "boxseat seller", or open the app.',
};

const NOT_SELLING = {
  stopped: NOT_RUNNING,
  starting: { code: 'starting', sentence: 'The seat is starting.' },
  setup: { code: 'setup', sentence: 'Set-up is not finished.', fix: 'Finish it in the app.' },
  locked: { code: 'locked', sentence: 'The seat is locked.', fix: 'Run "boxseat unlock".' },
};

function status(operator: Operator): Promise<Status> {
  return operator.read((records) => {
    const { state, failure = NOT_RUNNING, seat } = operator.overview();
    const running = operator.holder !== 'command';
    const whyNot = state === 'failed' || state === 'running' ? failure : NOT_SELLING[state];
    const total = () => records.config().seller.slots;
    return {
      running,
      earning: (state === 'running' && seat?.status.earning) || (running ? whyNot : NOT_RUNNING),
      paused: seat?.status.paused ?? records.store.fact(PAUSED) === true,
      slots: seat?.status.slots ?? { total: total(), free: total() },
      balanceSats: booksOf(records).balance().totalSats,
      warnings: seat?.warnings ?? [],
    };
  });
}

export const appHandlers: Handlers<typeof appRequests> = {
  overview: (operator) => operator.overview(),
  status,
  async openSeat(operator) {
    await operator.requireOpen();
    return { warnings: operator.warnings };
  },
  stop(operator, { now }) {
    if (operator.holder === 'command') throw noSeat(operator.home.dir);
    // After the answer has left.
    setImmediate(() => void (now ? operator.close() : operator.stop()));
  },
  progress: (operator) => operator.progress,
  restart: (operator) => operator.restart(),
  switchMarket: (operator, market) => operator.switchTo(market),
  goLive: (operator) => operator.goLive(),
  setPaused(operator, paused) {
    // A folder with no seat gets no store.
    if (!operator.openNode) pubkeyOf(operator.home);
    return operator.write(({ store }) =>
      operator.openNode
        ? operator.node.seat.setHold('paused', paused)
        : store.setFact(PAUSED, paused),
    );
  },
  setHold: (operator, { code, held }) => operator.hold(code, held),
  reconnect: (operator) => operator.wake(),
  postPracticeTask: ({ practice }, task) => practice.postTask(task),
  replyAsPracticeBuyer: ({ practice }, { offerId, text }) => practice.reply(offerId, text),
};
