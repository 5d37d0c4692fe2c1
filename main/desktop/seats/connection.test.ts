import { expect, test, vi } from 'vitest';
import { fakeClock } from '../../../e2e/support/fake-clock.ts';
import { Problem } from '../../platform/problem.ts';
import { SeatConnection } from './connection.ts';

function fakeClient() {
  const ending = Promise.withResolvers();
  const end = () => ending.resolve({ code: 'disconnected', sentence: 'It ended.' });
  const request = vi.fn(() =>
    ending.promise.then(() => Promise.reject(new Problem('disconnected', 'It ended.'))),
  );
  return { request, onEvent: () => {}, closed: ending.promise, close: vi.fn(end) };
}

test('a lost connection is made again, and the request that it cut off is not', async () => {
  const [clock, first, second] = [fakeClock(), fakeClient(), fakeClient()];
  const connect = vi
    .fn()
    .mockResolvedValueOnce(first)
    .mockRejectedValueOnce(new Problem('unreachable', 'No route.'))
    .mockResolvedValue(second);
  const connection = new SeatConnection(connect, clock);
  await connection.open();
  const paying = connection.request('withdraw', 'quote');
  first.close();
  await expect(paying).rejects.toMatchObject({ fix: expect.stringContaining('may have done') });
  await clock.advance(600);
  await expect(connection.request('overview')).rejects.toThrow('No route.');
  await clock.advance(1000);
  expect([connection.client, connection.reason]).toEqual([second, undefined]);
  expect(second.request).not.toHaveBeenCalled();
});

test('a refused login is tried again only when the operator asks', async () => {
  const clock = fakeClock();
  const connect = vi.fn().mockRejectedValue(new Problem('login_refused', 'No.'));
  const connection = new SeatConnection(connect, clock);
  await connection.open();
  await clock.advance(3_600_000);
  expect(connect).toHaveBeenCalledTimes(1);
  await connection.open();
  expect(connect).toHaveBeenCalledTimes(2);
});

test('a connection that arrives after the window has left its seat is closed', async () => {
  const [clock, late, arrival] = [fakeClock(), fakeClient(), Promise.withResolvers()];
  const connect = vi.fn(() => arrival.promise);
  const connection = new SeatConnection(connect, clock);
  void connection.open();
  await connection.close();
  arrival.resolve(late);
  await clock.advance(60_000);
  expect([connection.client, late.close.mock.calls.length, connect.mock.calls.length]).toEqual([
    undefined,
    1,
    1,
  ]);
});
