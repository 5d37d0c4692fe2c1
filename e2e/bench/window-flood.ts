import { setTimeout as sleep } from 'node:timers/promises';
import { timedBuyer } from './timed-buyer.ts';

const PER_SECOND = 200;
const PHASE_SECS = 10;

/** Runs in the page. Notes the newest offer in each frame, and the longest pause between timers. */
function watchPage() {
  const seen = (globalThis.seen = { frames: [], longestBlock: 0 });
  let lastTick = performance.now();
  setInterval(() => {
    seen.longestBlock = Math.max(seen.longestBlock, performance.now() - lastTick);
    lastTick = performance.now();
  }, 2);
  new MutationObserver(() => {
    const top = document.querySelector('[aria-posinset="1"] .offer-title')?.textContent;
    const newest = Number(/^Live (\d+)/.exec(top)?.[1] ?? -1);
    requestAnimationFrame(() => setTimeout(() => seen.frames.push([newest, Date.now()])));
  }).observe(document.querySelector('main'), { childList: true, subtree: true });
}

/** Runs in the page. Scrolls for half the time, then searches for words that no offer has. */
async function browse(ms: number) {
  const pause = (wait: number) => new Promise((resolve) => setTimeout(resolve, wait));
  for (const end = Date.now() + ms / 2; Date.now() < end; await pause(50)) {
    document.querySelector('[role=listbox]').scrollBy(0, 200);
  }
  document.querySelector('[type=search]').focus();
  for (const letter of 'no such words') {
    document.execCommand('insertText', false, letter);
    await pause(150);
  }
}

/** Sends the offers at an even pace, and gives the time at which each one left. */
async function pour(relay, offers) {
  const [startedAt, sentAt] = [Date.now(), []];
  while (sentAt.length < offers.length) {
    const due = offers.slice(sentAt.length, ((Date.now() - startedAt) * PER_SECOND) / 1000 + 1);
    sentAt.push(...due.map(() => Date.now()));
    relay.injectAll(due);
    await sleep(1000 / PER_SECOND);
  }
  return sentAt;
}

/** Strangers' offers pour into the Offers screen: first it is watched, then scrolled and searched. */
export async function flood(window, relay) {
  const buyers = Array.from({ length: 50 }, () => timedBuyer(relay));
  const offers = (word: string) =>
    Array.from({ length: PER_SECOND * PHASE_SECS }, (_, n) =>
      buyers[n % buyers.length].offer(undefined, { task: `${word} ${n}` }),
    );
  const [watched, browsed] = [offers('Live'), offers('Later')];

  await window.inPage(() => document.querySelector('[aria-keyshortcuts$="+2"]').click());
  await window.drawn('addressed to another seller');
  await window.inPage(watchPage);
  await window.command('watchBlocks');
  const sentAt = await pour(relay, watched);
  await window.drawn(`Live ${watched.length - 1}`);
  await Promise.all([pour(relay, browsed), window.inPage(browse, PHASE_SECS * 1000)]);
  await window.drawn('No offers match');

  const { frames, longestBlock } = await window.inPage(() => globalThis.seen);
  return {
    rowMs: sentAt.map((at, n) => frames.find(([newest]) => newest >= n)[1] - at),
    rendererBlockMs: longestBlock,
    mainBlockMs: await window.command('longestBlock'),
  };
}
