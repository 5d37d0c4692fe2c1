// The built-in sandbox's system-call filter, as classic BPF. It closes the parts of the kernel that
// namespaces do not divide, and those that a build never needs and that are often exploited.
import { constants } from 'node:os';

/** Each call's number on x64 and on arm64. */
const REFUSED = {
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  syslog: [103, 116],
  bpf: [321, 280],
  perf_event_open: [298, 241],
  userfaultfd: [323, 282],
  open_by_handle_at: [304, 265],
  io_uring_setup: [425, 425],
  setns: [308, 268],
};
const SOCKET = [41, 198];
/** Their first argument is flags. */
const CLONE = [56, 220];
const UNSHARE = [272, 97];
/** Its flags are out of a filter's sight. Told that it is missing, the C library uses `clone`. */
const CLONE3 = 435;
const NEW_USER_NAMESPACE = 0x1000_0000;
/** Unix, IPv4, IPv6 and netlink. Others, such as vsock, can lead past a network namespace. */
const SOCKET_FAMILIES = [1, 2, 10, 16];
const ARCHITECTURES: Partial<Record<string, { audit: number; column: number }>> = {
  x64: { audit: 0xc000_003e, column: 0 },
  arm64: { audit: 0xc000_00b7, column: 1 },
};
/** The x32 interface has the same calls under other numbers, from here on. */
const FIRST_X32_CALL = 0x4000_0000;

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];
const FIELD = { call: 0, architecture: 4, firstArgument: 16 };
const TEST = { equals: 0x15, atLeast: 0x35, hasBits: 0x45 };
const load = (field: number): Instruction => [0x20, 0, 0, field];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff_0000];
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x0005_0000 + errno];
const when = (test: number, operand: number, ...then: Instruction[]): Instruction[] => [
  [test, 0, then.length, operand],
  ...then,
];

/** Undefined for a processor whose call numbers are not listed here. */
export function seccompFilter(arch: string = process.arch): Buffer | undefined {
  const known = ARCHITECTURES[arch];
  if (!known) return undefined;
  const { EPERM, ENOSYS, EAFNOSUPPORT } = constants.errno;
  const on = (call: number[], ...then: Instruction[]) =>
    when(TEST.equals, Number(call[known.column]), ...then);
  const newUser = when(TEST.hasBits, NEW_USER_NAMESPACE, fail(EPERM));
  const families = SOCKET_FAMILIES.flatMap((family) => when(TEST.equals, family, ALLOW));
  const native = [
    load(FIELD.call),
    ...when(TEST.atLeast, FIRST_X32_CALL, fail(ENOSYS)),
    ...when(TEST.equals, CLONE3, fail(ENOSYS)),
    ...Object.values(REFUSED).flatMap((call) => on(call, fail(EPERM))),
    ...[CLONE, UNSHARE].flatMap((call) => on(call, load(FIELD.firstArgument), ...newUser, ALLOW)),
    ...on(SOCKET, load(FIELD.firstArgument), ...families, fail(EAFNOSUPPORT)),
    ALLOW,
  ];
  const program = [
    load(FIELD.architecture),
    ...when(TEST.equals, known.audit, ...native),
    fail(ENOSYS),
  ];
  return Buffer.concat(program.map(encode));
}

function encode([code, ifTrue, ifFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.from([code, 0, ifTrue, ifFalse, 0, 0, 0, 0]);
  bytes.writeUInt32LE(operand, 4);
  return bytes;
}
